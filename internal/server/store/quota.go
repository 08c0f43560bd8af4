package store

// A statement for many keys has room for usualRows of each, and spareRows for the few that have more.
const usualRows, spareRows = 8, 1000

// A quotaRead forgets what it has read of the keys, and reads them in one statement of at most limit rows. For each
// row it calls keep with the position of its key, and drops the row unless that is true.
type quotaRead[K any] func(keys []K, limit int, keep func(position int) bool) error

// withQuota reads all the rows of each key, or quota of them where there are more.
//
// Citus cannot limit the rows of each key, only those of a statement. One that reaches its limit may have left any
// key short, so those that lack their quota are asked for again, half at a time. Few statements reach it, and
// none takes longer for a key that has millions.
func withQuota[K any](keys []K, quota int, read quotaRead[K]) error {
	if len(keys) == 0 {
		return nil
	}
	limit := quota + usualRows*len(keys) + spareRows
	rowsOf, rows := make([]int, len(keys)), 0
	err := read(keys, limit, func(position int) bool {
		rows++
		rowsOf[position]++
		return rowsOf[position] <= quota
	})
	if err != nil || rows < limit {
		return err
	}
	var short []K
	for i, key := range keys {
		if rowsOf[i] < quota {
			short = append(short, key)
		}
	}
	if err := withQuota(short[:len(short)/2], quota, read); err != nil {
		return err
	}
	return withQuota(short[len(short)/2:], quota, read)
}
