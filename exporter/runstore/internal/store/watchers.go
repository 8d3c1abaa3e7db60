package store

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"
)

// watchers wakes the requests that wait for one run or checkpoint, and no others.
type watchers struct {
	mu    sync.Mutex
	byKey map[key][]*watch
}

// watch belongs to one waiting request.
type watch struct {
	all   *watchers
	keys  []key
	woken chan struct{}
	timer clockwork.Timer
	// over is set once the time to wait has passed.
	over bool
}

func (ws *watchers) open(clock clockwork.Clock, wait time.Duration) *watch {
	return &watch{all: ws, woken: make(chan struct{}, 1), timer: clock.NewTimer(wait), over: wait <= 0}
}

// sleep returns when there may be news, or the wait is over.
func (w *watch) sleep(ctx context.Context) error {
	select {
	case <-w.woken:
	case <-w.timer.Chan():
		w.over = true
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	return nil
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
	w.timer.Stop()
	w.all.mu.Lock()
	defer w.all.mu.Unlock()
	for _, k := range w.keys {
		w.all.byKey[k] = slices.DeleteFunc(w.all.byKey[k], func(other *watch) bool { return other == w })
		if len(w.all.byKey[k]) == 0 {
			delete(w.all.byKey, k)
		}
	}
}
