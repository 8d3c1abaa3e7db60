package api

import (
	"encoding"
	"maps"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

type spec struct {
	Servers []struct{ URL string }
	Paths   map[string]map[string]struct {
		Parameters []schema
		Responses  map[string]any
	}
	Components struct {
		Parameters map[string]struct{ Name, In string }
		Schemas    map[string]schema
	}
}

type schema struct {
	Ref            string `yaml:"$ref"`
	Type           string
	Enum, Required []string
	AllOf          []schema `yaml:"allOf"`
	Items          *schema
	Properties     map[string]schema
}

func loadSpec(t *testing.T) (s spec) {
	t.Helper()
	text, err := os.ReadFile("../../openapi.yaml")
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(text, &s))
	return s
}

func TestOpenAPIListsTheRoutesAndTheirParameters(t *testing.T) {
	spec := loadSpec(t)
	served, described := map[string][]string{}, map[string][]string{}
	for _, route := range routes {
		served[route.method+" "+route.path] = slices.Sorted(slices.Values(route.parameters))
	}
	for route, operations := range spec.Paths {
		for method, operation := range operations {
			var names []string
			for _, reference := range operation.Parameters {
				if parameter := spec.Components.Parameters[path.Base(reference.Ref)]; parameter.In != "path" {
					names = append(names, parameter.Name)
				}
			}
			slices.Sort(names)
			described[strings.ToUpper(method)+" "+route] = names
		}
	}
	assert.Equal(t, served, described)
	assert.True(t, strings.HasSuffix(spec.Servers[0].URL, prefix))
}

func TestOpenAPIDescribesEveryFieldOfEveryAnswer(t *testing.T) {
	spec := loadSpec(t)
	for name, answer := range map[string]reflect.Type{
		"RunList": reflect.TypeFor[runList](), "CallList": reflect.TypeFor[callList](),
		"ToolList": reflect.TypeFor[toolList](), "Notice": reflect.TypeFor[notice](),
		"ProblemList": reflect.TypeFor[problemList](), "ChangeList": reflect.TypeFor[changeList](),
		"StateChange": reflect.TypeFor[stateChange](), "Checkpoint": reflect.TypeFor[report.Checkpoint](),
	} {
		spec.match(t, name, spec.Components.Schemas[name], answer)
	}
}

func (s spec) match(t *testing.T, where string, described schema, actual reflect.Type) {
	t.Helper()
	if described.Ref != "" {
		described = s.Components.Schemas[path.Base(described.Ref)]
	}
	for i, part := range described.AllOf {
		s.match(t, where, part, actual.Field(i).Type)
	}
	if described.AllOf != nil {
		return
	}
	if actual.Kind() == reflect.Pointer {
		actual = actual.Elem()
	}
	kind := actual.Kind()
	if actual.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		kind = reflect.String
	}
	require.Equal(t, map[reflect.Kind]string{
		reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Int64: "integer",
		reflect.Float64: "number", reflect.Slice: "array", reflect.Struct: "object", reflect.Map: "object",
	}[kind], described.Type, where)

	switch _, isEnum := actual.MethodByName("Values"); {
	case actual == reflect.TypeFor[vocab.ClosedBy]():
		assert.ElementsMatch(t, append(spellings(actual), ""), described.Enum, where)
	case isEnum:
		assert.ElementsMatch(t, spellings(actual), described.Enum, where)
	case kind == reflect.Slice:
		s.match(t, where, *described.Items, actual.Elem())
	case kind == reflect.Struct:
		var all, required []string
		for _, field := range reflect.VisibleFields(actual) {
			if field.Anonymous {
				continue
			}
			name, _, optional := strings.Cut(field.Tag.Get("json"), ",")
			if all = append(all, name); !optional {
				required = append(required, name)
			}
			s.match(t, where+"."+name, described.Properties[name], field.Type)
		}
		assert.ElementsMatch(t, all, slices.Collect(maps.Keys(described.Properties)), where)
		assert.ElementsMatch(t, required, described.Required, where)
	}
}

func spellings(enum reflect.Type) (all []string) {
	for _, value := range reflect.Zero(enum).MethodByName("Values").Call(nil)[0].Seq2() {
		all = append(all, value.String())
	}
	return all
}
