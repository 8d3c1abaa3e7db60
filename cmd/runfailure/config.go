package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/confmap/provider/envprovider"
	"go.opentelemetry.io/collector/confmap/provider/fileprovider"

	"github.com/runfailure/runfailure/processor/runfailure"
)

// loadProcessorConfig reads one processor's settings from a collector's config.
// An empty id means the only run_failure processor there is.
func loadProcessorConfig(ctx context.Context, path, id string, into *runfailure.Config) error {
	processors, err := readProcessors(path)
	if err != nil {
		return err
	}
	if id, err = chooseProcessor(slices.Sorted(maps.Keys(processors)), id); err != nil {
		return err
	}
	// Only this section is expanded: others may need secrets that only the collector has.
	section, err := expand(ctx, processors[id])
	if err == nil {
		err = section.Unmarshal(into)
	}
	if err == nil {
		err = confmap.Validate(into)
	}
	if err != nil {
		return fmt.Errorf("processors::%s: %w", id, err)
	}
	return nil
}

func readProcessors(path string) (map[string]any, error) {
	text, err := os.ReadFile(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err
	}
	retrieved, err := confmap.NewRetrievedFromYAML(text)
	if err != nil {
		return nil, err
	}
	whole, err := retrieved.AsConf()
	if err != nil {
		return nil, err
	}
	processors, err := whole.Sub("processors")
	if err != nil {
		return nil, err
	}
	return processors.ToStringMap(), nil
}

func chooseProcessor(ids []string, chosen string) (string, error) {
	ours := runfailure.NewFactory().Type().String()
	ids = slices.DeleteFunc(ids, func(id string) bool { return id != ours && !strings.HasPrefix(id, ours+"/") })
	switch {
	case len(ids) == 0:
		return "", fmt.Errorf("there is no %s under processors", ours)
	case slices.Contains(ids, chosen):
		return chosen, nil
	case chosen != "":
		return "", fmt.Errorf("--processor %q is not one of %s", chosen, strings.Join(ids, ", "))
	case len(ids) > 1:
		return "", fmt.Errorf("choose one of %s with --processor", strings.Join(ids, ", "))
	}
	return ids[0], nil
}

// expand resolves ${env:…} and ${file:…} as the collector does.
func expand(ctx context.Context, section any) (*confmap.Conf, error) {
	resolver, err := confmap.NewResolver(confmap.ResolverSettings{
		URIs:             []string{sectionKey + ":"},
		DefaultScheme:    "env",
		ProviderSettings: confmap.ProviderSettings{Logger: newLogger()},
		ProviderFactories: []confmap.ProviderFactory{
			confmap.NewProviderFactory(func(confmap.ProviderSettings) confmap.Provider { return sectionProvider{section} }),
			envprovider.NewFactory(),
			fileprovider.NewFactory(),
		},
	})
	if err != nil {
		return nil, err
	}
	resolved, err := resolver.Resolve(ctx)
	if err = errors.Join(err, resolver.Shutdown(ctx)); err != nil {
		return nil, err
	}
	return resolved.Sub(sectionKey)
}

const sectionKey = "section"

// sectionProvider gives a resolver one value, under sectionKey.
type sectionProvider struct{ section any }

func (s sectionProvider) Retrieve(context.Context, string, confmap.WatcherFunc) (*confmap.Retrieved, error) {
	return confmap.NewRetrieved(map[string]any{sectionKey: s.section})
}

func (sectionProvider) Scheme() string                 { return sectionKey }
func (sectionProvider) Shutdown(context.Context) error { return nil }
