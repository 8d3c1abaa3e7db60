package render

import (
	"fmt"
	"os"
)

// TempFile holds data that would not fit in memory. Only its owner can read it.
type TempFile struct{ *os.File }

// NewTempFile creates a file in the system's temporary directory.
func NewTempFile() (TempFile, error) {
	file, err := os.CreateTemp("", "runfailure-")
	if err != nil {
		return TempFile{}, fmt.Errorf("cannot create a temporary file (set TMPDIR): %w", err)
	}
	// Where an open file can be unlinked, even a killed process leaves nothing behind.
	_ = os.Remove(file.Name())
	return TempFile{file}, nil
}

// Close deletes the file.
func (f TempFile) Close() error {
	defer os.Remove(f.Name())
	return f.File.Close()
}
