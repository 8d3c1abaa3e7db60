// Package tenant names the sender of a request by its client metadata.
package tenant

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"go.opentelemetry.io/collector/client"
)

// ID is the values of metadata_keys as a sorted query string with keys in lower
// case, such as "x-tenant=acme". It is empty when the request has none of them.
type ID string

// Of names the tenant of a request, given a lookup that ignores the case of
// keys, such as client.Metadata.Get or http.Header.Values.
func Of(keys []string, lookup func(key string) []string) ID {
	if len(keys) == 0 {
		return ""
	}
	values := url.Values{}
	for _, key := range keys {
		values[strings.ToLower(key)] = lookup(key)
	}
	return ID(values.Encode())
}

// FromContext names the tenant of the request that ctx belongs to.
func FromContext(ctx context.Context, keys []string) ID {
	return Of(keys, client.FromContext(ctx).Metadata.Get)
}

// Context returns ctx with the tenant's client metadata.
func (id ID) Context(ctx context.Context) context.Context {
	values, err := url.ParseQuery(string(id))
	if err != nil || len(values) == 0 {
		return ctx
	}
	return client.NewContext(ctx, client.Info{Metadata: client.NewMetadata(values)})
}

// ValidateKeys checks the value of a metadata_keys setting.
func ValidateKeys(keys []string) error {
	seen := map[string]bool{}
	for i, key := range keys {
		key = strings.ToLower(key)
		if key == "" {
			return fmt.Errorf("metadata_keys[%d] is empty", i)
		}
		if seen[key] {
			return fmt.Errorf("metadata_keys[%d]: %q is listed twice (keys ignore case)", i, key)
		}
		seen[key] = true
	}
	return nil
}
