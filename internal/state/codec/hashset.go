package codec

import "github.com/runfailure/runfailure/internal/model/record"

// hashSet is an open-addressed set of non-zero hashes. It takes half the memory
// of a map, and its size is known exactly.
type hashSet struct {
	slots []record.Hash
	count int
}

const firstSlots = 8

// slot is where hash is, or where it would go.
func (s *hashSet) slot(hash record.Hash) *record.Hash {
	mask := record.Hash(len(s.slots) - 1)
	i := hash & mask
	for s.slots[i] != 0 && s.slots[i] != hash {
		i = (i + 1) & mask
	}
	return &s.slots[i]
}

func (s *hashSet) has(hash record.Hash) bool { return s.count > 0 && *s.slot(hash) == hash }

func (s *hashSet) add(hash record.Hash) {
	if s.count++; 4*s.count > 3*len(s.slots) {
		old := s.slots
		s.slots = make([]record.Hash, max(firstSlots, 2*len(old)))
		for _, kept := range old {
			if kept != 0 {
				*s.slot(kept) = kept
			}
		}
	}
	*s.slot(hash) = hash
}
