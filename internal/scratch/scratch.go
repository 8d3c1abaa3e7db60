// Package scratch holds data that would not fit in memory.
package scratch

import (
	"fmt"
	"os"
)

// File is a temporary file that only its owner can read.
type File struct{ *os.File }

// New creates a file in the system's temporary directory.
func New() (File, error) {
	file, err := os.CreateTemp("", "runfailure-")
	if err != nil {
		return File{}, fmt.Errorf("cannot create a temporary file (set TMPDIR): %w", err)
	}
	// Where an open file can be unlinked, even a killed process leaves nothing behind.
	_ = os.Remove(file.Name())
	return File{file}, nil
}

// Close deletes the file.
func (f File) Close() error {
	defer os.Remove(f.Name())
	return f.File.Close()
}
