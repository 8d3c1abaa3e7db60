package store

import (
	"slices"
	"sync"
)

// watchers wakes the requests that wait for one run, and no others.
type watchers struct {
	mu    sync.Mutex
	byKey map[key][]*watch
}

// watch belongs to one waiting request.
type watch struct {
	all   *watchers
	keys  []key
	woken chan struct{}
}

func (ws *watchers) open() *watch {
	return &watch{all: ws, woken: make(chan struct{}, 1)}
}

func (ws *watchers) wake(k key) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for _, w := range ws.byKey[k] {
		select {
		case w.woken <- struct{}{}:
		default:
		}
	}
}

// add reports whether the key is new to this watch.
func (w *watch) add(k key) bool {
	if slices.Contains(w.keys, k) {
		return false
	}
	w.keys = append(w.keys, k)
	w.all.mu.Lock()
	defer w.all.mu.Unlock()
	if w.all.byKey == nil {
		w.all.byKey = map[key][]*watch{}
	}
	w.all.byKey[k] = append(w.all.byKey[k], w)
	return true
}

func (w *watch) close() {
	w.all.mu.Lock()
	defer w.all.mu.Unlock()
	for _, k := range w.keys {
		w.all.byKey[k] = slices.DeleteFunc(w.all.byKey[k], func(other *watch) bool { return other == w })
		if len(w.all.byKey[k]) == 0 {
			delete(w.all.byKey, k)
		}
	}
}
