package main

import (
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/bargauge"
	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/cog/variants"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"
)

// Grafana's ids of units.
const (
	unitCount   = "short"
	unitShare   = "percentunit"
	unitSeconds = "s"
)

const panelHeight = 8

var datasource = common.DataSourceRef{Type: new("prometheus"), Uid: new("${datasource}")}

type target = *prometheus.DataqueryBuilder

func query(legend, expr string) target {
	return prometheus.NewDataqueryBuilder().Datasource(datasource).Expr(expr).LegendFormat(legend).Range()
}

func instant(legend, expr string) target { return query(legend, expr).Instant() }

// lettered gives each query of a panel the id that Grafana needs to tell them apart.
func lettered(targets []target) []cog.Builder[variants.Dataquery] {
	var builders []cog.Builder[variants.Dataquery]
	for i, target := range targets {
		builders = append(builders, target.RefId(string(rune('A'+i))))
	}
	return builders
}

func lastValue() *common.ReduceDataOptionsBuilder {
	return common.NewReduceDataOptionsBuilder().Calcs([]string{"lastNotNull"})
}

// number is a single figure for the whole time range, which turns red at alarm.
func number(title, description, unit string, alarm float64, targets ...target) *stat.PanelBuilder {
	return stat.NewPanelBuilder().Title(title).Description(description).Unit(unit).
		Datasource(datasource).Targets(lettered(targets)).Height(panelHeight).Span(4).
		ReduceOptions(lastValue()).GraphMode(common.BigValueGraphModeNone).Orientation(common.VizOrientationAuto).
		Thresholds(dashboard.NewThresholdsConfigBuilder().Mode(dashboard.ThresholdsModeAbsolute).
			Steps([]dashboard.Threshold{{Color: "text"}, {Color: "red", Value: &alarm}}))
}

func lines(title, description, unit string, targets ...target) *timeseries.PanelBuilder {
	return timeseries.NewPanelBuilder().Title(title).Description(description).Unit(unit).Min(0).
		Datasource(datasource).Targets(lettered(targets)).Height(panelHeight).Span(12).Interval("2m").
		Tooltip(common.NewVizTooltipOptionsBuilder().Mode(common.TooltipDisplayModeMulti).Sort(common.SortOrderDescending)).
		Legend(common.NewVizLegendOptionsBuilder().ShowLegend(true).
			DisplayMode(common.LegendDisplayModeList).Placement(common.LegendPlacementBottom))
}

func bars(title, description string, targets ...target) *timeseries.PanelBuilder {
	return lines(title, description, unitCount, targets...).MaxDataPoints(100).
		DrawStyle(common.GraphDrawStyleBars).FillOpacity(80).
		Stacking(common.NewStackingConfigBuilder().Mode(common.StackingModeNormal))
}

// ranking is a list of labelled figures for the whole time range.
func ranking(title, description, legend, expr string) *bargauge.PanelBuilder {
	return bargauge.NewPanelBuilder().Title(title).Description(description).Unit(unitCount).Min(0).
		Datasource(datasource).Targets(lettered([]target{instant(legend, expr)})).Height(panelHeight).Span(12).
		ReduceOptions(lastValue()).Orientation(common.VizOrientationHorizontal).DisplayMode(common.BarGaugeDisplayModeBasic).
		// Without a display name, Grafana leaves a lone bar unlabelled.
		DisplayName(strings.NewReplacer("{{", "${__field.labels.", "}}", "}").Replace(legend)).
		ColorScheme(dashboard.NewFieldColorBuilder().Mode(dashboard.FieldColorModeIdFixed).FixedColor("blue"))
}

func coloredByVerdict(panel *timeseries.PanelBuilder) *timeseries.PanelBuilder {
	for _, pair := range [][2]string{
		{"failed", "red"},
		{"unknown", "purple"},
		{"degraded", "orange"},
		{"waiting", "blue"},
		{"cancelled", "gray"},
		{"recovered", "yellow"},
		{"clean", "green"},
	} {
		color := dashboard.FieldColor{Mode: dashboard.FieldColorModeIdFixed, FixedColor: &pair[1]}
		panel.OverrideByName(pair[0], []dashboard.DynamicConfigValue{{Id: "color", Value: color}})
	}
	return panel
}

func labelFilter(name, title, values string) *dashboard.QueryVariableBuilder {
	return dashboard.NewQueryVariableBuilder(name).Label(title).Datasource(datasource).
		Query(dashboard.StringOrMap{String: &values}).
		Refresh(dashboard.VariableRefreshOnTimeRangeChanged).Sort(dashboard.VariableSortAlphabeticalAsc).
		// ".*" also matches the runs that have no such label.
		Multi(true).IncludeAll(true).AllValue(".*").
		Current(dashboard.VariableOption{
			Text:  dashboard.StringOrArrayOfString{String: new("All")},
			Value: dashboard.StringOrArrayOfString{String: new("$__all")},
		})
}
