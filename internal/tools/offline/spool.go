package offline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
)

// heldBytes is how much a spool keeps in memory, so that a ledger of some 40,000 records never meets the disk.
const heldBytes = 16 << 20

// A spool keeps blocks of bytes: the first in memory, and the rest in a temporary file. Only its owner may read that
// file, and it loses its name as soon as it is made, so nothing is left behind however the program ends.
// A spool is safe for concurrent use. The zero value is empty.
type spool struct {
	mutex sync.Mutex
	held  int
	file  *os.File
	size  int64
	// noFile is set where there is no folder to write in, as in a read-only container. All is then held in memory.
	noFile bool
	// named is set where an open file cannot lose its name, as on Windows.
	named bool
}

// A block is held in memory, or else is so many bytes of the file.
type block struct {
	held   []byte
	offset int64
	length int
}

// keep copies some bytes.
func (s *spool) keep(bytes []byte) (block, error) {
	offset, inFile := s.reserve(len(bytes))
	if !inFile {
		return block{held: slices.Clone(bytes), length: len(bytes)}, nil
	}
	_, err := s.file.WriteAt(bytes, offset)
	return block{offset: offset, length: len(bytes)}, spoolError(err)
}

func (s *spool) reserve(length int) (offset int64, inFile bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.file == nil && !s.noFile && s.held+length > heldBytes {
		file, err := os.CreateTemp("", "samekey-")
		if s.file, s.noFile = file, err != nil; err == nil {
			s.named = os.Remove(file.Name()) != nil
		}
	}
	if s.file == nil {
		s.held += length
		return 0, false
	}
	s.size += int64(length)
	return s.size - int64(length), true
}

func (s *spool) appendBlock(dst []byte, b block) ([]byte, error) {
	if b.held != nil {
		return append(dst, b.held...), nil
	}
	end := len(dst) + b.length
	dst = slices.Grow(dst, b.length)[:end]
	_, err := s.file.ReadAt(dst[end-b.length:], b.offset)
	return dst, spoolError(err)
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is wanted any more
	}
	if s.named {
		_ = os.Remove(s.file.Name()) // nothing more can be done about it
	}
}

// ErrSpool is in the error of a ledger whose temporary file has failed. Such a ledger gives no answer.
var ErrSpool = errors.New("the records could not be kept in a temporary file")

func spoolError(err error) error {
	if err == nil {
		return nil
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%w: %w. Make room in %s, or set TMPDIR to another folder", ErrSpool, err, os.TempDir())
}
