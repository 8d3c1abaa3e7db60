package target

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// byPatch finds the files that a patch is about, in the patch itself.
func (a *Arguments) byPatch(excerpt bool) (record.Target, bool) {
	patch := a.find("patch", "input", "diff", "patchtext")
	if patch == nil {
		return record.Target{}, false
	}
	found := selection{excerpt: excerpt}
	for line := range strings.Lines(patch.text) {
		for _, header := range [...]string{"*** Update File: ", "*** Add File: ", "*** Delete File: ", "+++ b/"} {
			if file, ok := strings.CutPrefix(line, header); ok {
				file = strings.TrimSpace(file)
				digest := hashText(file, true)
				found.add(0, digest, patch.obscured || a.shortened, file)
				a.addFile(digest)
			}
		}
	}
	patch.namesTarget = found.count > 0
	return found.target(vocab.TargetSourceIdentifier, true), found.count > 0
}

func (a *Arguments) addFile(path sum) {
	if len(a.files) <= record.MaxFiles {
		a.files = append(a.files, path.Bytes())
	}
}

// OfFiles returns the target that an edit of each file would have.
func OfFiles(paths []string) (files []record.Digest) {
	for _, path := range paths {
		files = append(files, hashText(path, true).Bytes())
	}
	return files
}

// Files returns the target that each file of an edit would be alone, once Target has found several.
// An edit of too many has only its whole target.
func (a *Arguments) Files() []record.Digest {
	if len(a.files) < 2 || len(a.files) > record.MaxFiles {
		return nil
	}
	return a.files
}
