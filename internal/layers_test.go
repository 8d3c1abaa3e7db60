// Package internal_test holds the groups of packages to the one-way flow that docs/architecture.md draws.
package internal_test

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const internalPath = "github.com/runfailure/runfailure/internal/"

// mayImport lists what each group may use besides itself and model.
var mayImport = map[string][]string{
	"internal/model":    {},
	"internal/wire":     {},
	"internal/judge":    {},
	"internal/show":     {},
	"internal/read":     {"wire"},
	"internal/state":    {"wire", "read", "judge"},
	"internal/testutil": {"wire"},
	"connector":         {"wire"},
	"exporter":          {"wire", "show"},
}

func TestGroupsImportOneWay(t *testing.T) {
	entries, err := filepath.Glob("*")
	require.NoError(t, err)
	for _, name := range entries {
		if filepath.Ext(name) == "" {
			assert.Contains(t, mayImport, "internal/"+name, "a new group needs its place in the flow")
		}
	}
	for group, allowed := range mayImport {
		allowed = append(allowed, "model", filepath.Base(group))
		packages := 0
		require.NoError(t, filepath.WalkDir(filepath.Join("..", group), func(dir string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return err
			}
			// A folder with no Go files has no imports.
			pkg, _ := build.ImportDir(dir, 0)
			packages += min(1, len(pkg.GoFiles))
			for _, path := range pkg.Imports {
				if rest, ours := strings.CutPrefix(path, internalPath); ours {
					assert.Contains(t, allowed, strings.Split(rest, "/")[0], "%s imports %s", dir, rest)
				}
			}
			return nil
		}))
		assert.Positive(t, packages, group)
	}
}
