package proxy

import (
	"bytes"
	"errors"
	"os"
	"sync"
)

// struck takes the place of the first byte of a line that is not to be reported.
const struck = '#'

// inFlight holds a record, with no answer, of each observed write that is under way.
//
// The records lie in files of the spool's folder that the running proxy does not ship. A line is struck
// out once the write has been reported, and a file is removed when all of its lines are. So whatever
// stops the proxy, the next one finds the writes that were cut off among the reports that wait.
type inFlight struct {
	dir string

	mu      sync.Mutex
	current *flightFile
	// underWay counts, for each file, the lines that are not struck out.
	underWay map[*flightFile]int
}

type flightFile struct {
	*os.File

	written int64
}

// begin returns once a killed process would not lose the line. end must be called once.
func (f *inFlight) begin(line []byte) (end func(), err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.current == nil {
		created, err := createSegment(f.dir)
		if err != nil {
			return nil, err
		}
		f.current = &flightFile{File: created}
	}
	file, at := f.current, f.current.written
	n, err := file.Write(append(line, '\n'))
	f.underWay[file]++
	// After a failed write the file may end in half a line, which nothing must follow.
	if file.written += int64(n); err != nil || file.written >= segmentBytes {
		f.current = nil
	}
	if err != nil {
		f.release(file)
		return nil, err
	}
	return func() {
		// If this fails the write may be reported as unanswered too, which its answer settles.
		_, _ = file.WriteAt([]byte{struck}, at)
		f.mu.Lock()
		defer f.mu.Unlock()
		f.release(file)
	}, nil
}

func (f *inFlight) release(file *flightFile) {
	if _, ours := f.underWay[file]; ours {
		f.underWay[file]--
	}
}

// sync puts the files that have writes under way on the disk, and removes the others.
func (f *inFlight) sync() error {
	var errs []error
	needed, spent := f.sortOut()
	for _, file := range needed {
		errs = append(errs, file.Sync())
	}
	for _, file := range spent {
		errs = append(errs, file.Close(), os.Remove(file.Name()))
	}
	return errors.Join(errs...)
}

func (f *inFlight) sortOut() (needed, spent []*flightFile) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for file, lines := range f.underWay {
		if lines > 0 {
			needed = append(needed, file)
			continue
		}
		spent = append(spent, file)
		delete(f.underWay, file)
		if file == f.current {
			f.current = nil
		}
	}
	return needed, spent
}

// abandon gives up on the writes that are still under way, and returns the files that hold them.
func (f *inFlight) abandon() (paths []string, err error) {
	err = f.sync()
	f.mu.Lock()
	defer f.mu.Unlock()
	for file := range f.underWay {
		paths, err = append(paths, file.Name()), errors.Join(err, file.Close())
	}
	f.current = nil
	clear(f.underWay)
	return paths, err
}

// standingLines leaves out the lines that are struck out, and the half line that a crash may have left.
func standingLines(content []byte) (lines []byte) {
	for line := range bytes.Lines(content) {
		if line[0] != struck && line[len(line)-1] == '\n' {
			lines = append(lines, line...)
		}
	}
	return lines
}
