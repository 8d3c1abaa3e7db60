package dialect

// key stands for an attribute name that some dialect reads. Zero is no key.
type key uint16

const (
	maxKeys      = 1024
	keyTableBits = 11
)

// The keys form an open-addressed table. Every attribute of every span is
// looked up in it, which a Go map would make several times dearer.
var (
	keyNames [maxKeys]string
	keyCount = 1
	keyTable [1 << keyTableBits]key
	// keyLengths has, for each first byte, a bit for each length in use.
	keyLengths [256]uint64
)

// newKey returns the key for an attribute name. Call it in a package-level
// declaration; two files may name the same attribute.
func newKey(name string) key {
	if k := keyOf(name); k != 0 {
		return k
	}
	k := key(keyCount)
	keyNames[keyCount] = name
	keyCount++
	keyLengths[name[0]] |= 1 << (len(name) % 64)
	slot := keyHash(name)
	for keyTable[slot] != 0 {
		slot = (slot + 1) % len(keyTable)
	}
	keyTable[slot] = k
	return k
}

func keyOf(name string) key {
	if name == "" || keyLengths[name[0]]&(1<<(len(name)%64)) == 0 {
		return 0
	}
	for slot := keyHash(name); ; slot = (slot + 1) % len(keyTable) {
		if k := keyTable[slot]; k == 0 || keyNames[k] == name {
			return k
		}
	}
}

func keyHash(name string) int {
	n := len(name)
	sample := uint32(name[n-1]) | uint32(name[n/2])<<8 | uint32(name[n*3/4])<<16 | uint32(n)<<24
	return int(sample * 0x9e3779b1 >> (32 - keyTableBits))
}
