package intake

import (
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/label"
	"github.com/runfailure/runfailure/internal/wire"
)

const (
	serviceVersion = "service.version"

	// maxResource is the size in bytes up to which a resource is kept whole.
	maxResource = 16 << 10
	// maxValue is the size of the largest attribute that is copied, or kept of a larger resource.
	maxValue = 1 << 10
)

// origin is what records keep of a resource.
type origin struct {
	loaded           bool
	packed           vocab.Packed
	service, version string
}

func (o *origin) load(resource pcommon.Resource) {
	if o.loaded {
		return
	}
	attrs := resource.Attributes()
	o.service = label.Service(resource)
	if version, ok := attrs.Get(serviceVersion); ok {
		o.version = label.Name(version.AsString())
	}
	if o.loaded, o.packed = true, wire.Pack(attrs); len(o.packed) > maxResource {
		o.packed = wire.Pack(shrink(attrs, o.service))
	}
}

// shrink keeps the service's name, and as many of the small attributes as fit.
func shrink(attrs pcommon.Map, service string) pcommon.Map {
	// Serializing adds a few bytes to each attribute.
	const overhead = 16
	kept, room := pcommon.NewMap(), maxResource-maxValue
	for key, value := range attrs.All() {
		if size := len(key) + len(value.AsString()) + overhead; size <= min(maxValue, room) {
			value.CopyTo(kept.PutEmpty(key))
			room -= size
		}
	}
	if _, ok := kept.Get(label.ServiceKey); !ok && service != "" {
		kept.PutStr(label.ServiceKey, service)
	}
	return kept
}

func copyAttributes(attrs pcommon.Map, keys []string) vocab.Packed {
	var copied pcommon.Map
	found := false
	for _, key := range keys {
		if value, ok := attrs.Get(key); ok && len(value.AsString()) <= maxValue {
			if !found {
				copied, found = pcommon.NewMap(), true
			}
			value.CopyTo(copied.PutEmpty(key))
		}
	}
	if !found {
		return ""
	}
	return wire.Pack(copied)
}
