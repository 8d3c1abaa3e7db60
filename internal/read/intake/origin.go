package intake

import (
	"github.com/zeebo/xxh3"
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
	// maxKnownOrigins is how many resources a worker remembers.
	maxKnownOrigins = 256
)

// origin is what records keep of a resource.
type origin struct {
	packed           vocab.Packed
	service, version string
	// attrs is a copy of the resource's, to know it again by.
	attrs pcommon.Map
}

// knownOrigins spares packing a resource again for each batch that its process sends.
type knownOrigins map[uint64]*origin

func (k knownOrigins) get(resource pcommon.Resource) *origin {
	attrs := resource.Attributes()
	key := roughHash(attrs)
	if known := k[key]; known != nil && known.attrs.Equal(attrs) {
		return known
	}
	o := &origin{packed: wire.Pack(attrs), service: label.Service(resource), attrs: pcommon.NewMap()}
	if version, ok := attrs.Get(serviceVersion); ok {
		o.version = label.Name(version.AsString())
	}
	if len(o.packed) > maxResource {
		o.packed = wire.Pack(shrink(attrs, o.service))
		return o
	}
	if len(k) >= maxKnownOrigins {
		clear(k)
	}
	attrs.CopyTo(o.attrs)
	k[key] = o
	return o
}

// roughHash covers the strings and integers, which is what tells processes apart.
func roughHash(attrs pcommon.Map) (sum uint64) {
	for _, value := range attrs.All() {
		sum = sum*31 + xxh3.HashString(value.Str()) + uint64(value.Int())
	}
	return sum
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
