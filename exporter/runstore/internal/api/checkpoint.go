package api

import "net/http"

func (a api) getCheckpoint(w http.ResponseWriter, r request) error {
	wait, err := r.wait(w)
	if err != nil {
		return err
	}
	checkpoint, err := a.store.AwaitCheckpoint(r.Context(), r.owner, r.id, wait)
	if err != nil {
		return err
	}
	if checkpoint == nil {
		return a.notFound(w, r, "no checkpoint with this id has been answered, or it is no longer kept")
	}
	reply(w, http.StatusOK, checkpoint)
	return nil
}
