package tracefile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// StdinPath stands for standard input.
const StdinPath = "-"

// File is something to read.
type File struct {
	Path string
	// Stream is set for standard input and pipes, which have no size and can be read only once.
	Stream bool
	Size   int64

	inFolder bool
}

// Find resolves paths to files. A folder stands for the files below it, in the
// order of their names, except hidden ones and node_modules.
func Find(paths []string) ([]File, error) {
	var files []File
	for _, path := range paths {
		if path == StdinPath {
			files = append(files, File{Path: path, Stream: true})
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return nil, withName(path, err)
		}
		if !info.IsDir() {
			files = append(files, File{Path: path, Size: info.Size(), Stream: !info.Mode().IsRegular()})
			continue
		}
		below, err := findBelow(path)
		if err != nil {
			return nil, err
		}
		files = append(files, below...)
	}
	return files, nil
}

func findBelow(folder string) (files []File, err error) {
	// With the separator, a folder that is a symbolic link is followed.
	root := folder + string(filepath.Separator)
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		ignored := path != root && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules")
		switch {
		case err != nil:
			return withName(path, err)
		case ignored && entry.IsDir():
			return filepath.SkipDir
		case ignored:
			return nil
		}
		// A broken link is kept, so that reading it reports it.
		if info, statErr := os.Stat(path); statErr != nil {
			files = append(files, File{Path: path, inFolder: true})
		} else if info.Mode().IsRegular() {
			files = append(files, File{Path: path, Size: info.Size(), inFolder: true})
		}
		return nil
	})
	return files, err
}

func (f File) name() string {
	if f.Path == StdinPath {
		return "standard input"
	}
	return f.Path
}

// promisesJSON reports whether text that is not JSON makes this a damaged file, not a stray one.
func (f File) promisesJSON() bool {
	name := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(f.Path), ".gz"), ".zst")
	switch filepath.Ext(name) {
	case ".json", ".jsonl", ".ndjson":
		return true
	default:
		return false
	}
}
