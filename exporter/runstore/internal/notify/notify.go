// Package notify posts the notices that the database holds. A notice is
// dismissed once the receiver has taken it, so a crash in between repeats it.
package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/cenkalti/backoff/v7"
	"github.com/jonboulle/clockwork"
	"go.uber.org/zap"
	"golang.org/x/time/rate"

	"github.com/runfailure/runfailure/exporter/runstore/internal/database"
	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
)

const (
	burst = 20
	// interval is the time between two notices once the burst is spent.
	interval = time.Minute
	maxRetry = time.Minute
	// drainTime lets a post that is under way at shutdown finish, which would else be repeated.
	drainTime = 2 * time.Second
)

// Notifier sends one notice at a time.
type Notifier struct {
	DB       *database.DB
	Client   *http.Client
	Endpoint string
	Format   Format
	// PageURL is where the receiver's readers find the triage page.
	PageURL string
	Clock   clockwork.Clock
	Logger  *zap.Logger
}

// Run sends notices until ctx ends. stored signals that there may be more.
func (n *Notifier) Run(ctx context.Context, stored <-chan struct{}) {
	sending, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	defer context.AfterFunc(ctx, func() { n.Clock.AfterFunc(drainTime, abort) })()

	allowance := rate.NewLimiter(rate.Every(interval), burst)
	retry := backoff.NewExponentialBackOff()
	retry.MaxInterval = maxRetry
	for ctx.Err() == nil {
		if missing := 1 - allowance.TokensAt(n.Clock.Now()); missing > 0 {
			n.sleep(ctx, time.Duration(missing*float64(interval))+time.Millisecond)
			continue
		}
		notice, err := n.DB.NextNotice(sending)
		var sent bool
		if notice != nil {
			sent, err = n.deliver(sending, notice)
		}
		switch {
		case err != nil:
			wait := retry.NextBackOff()
			n.Logger.Warn("Cannot send a notice. It is kept, and will be tried again.", zap.Duration("after", wait), zap.Error(err))
			n.sleep(ctx, wait)
		case sent:
			allowance.AllowN(n.Clock.Now(), 1)
			retry.Reset()
		case notice == nil:
			select {
			case <-stored:
			case <-ctx.Done():
			}
		}
	}
}

func (n *Notifier) sleep(ctx context.Context, wait time.Duration) {
	select {
	case <-n.Clock.After(wait):
	case <-ctx.Done():
	}
}

// deliver reads the problem as it is now: it may have been muted, or its only run revised, while the notice waited.
func (n *Notifier) deliver(ctx context.Context, notice *database.Notice) (sent bool, err error) {
	var p *database.Problem
	if notice.Event != database.EventMore {
		switch p, err = n.DB.Problem(ctx, notice.Tenant, notice.Problem, filter.Filter{}, n.Clock.Now()); {
		case err != nil:
			return false, err
		case p == nil || p.Runs == 0:
			return false, n.DB.Retract(ctx, notice)
		case p.State == filter.StateMuted:
			return false, n.DB.Dismiss(ctx, notice)
		}
	}
	if err := n.post(ctx, n.Format.body(newMessage(notice, p, n.PageURL))); err != nil {
		return false, errors.Join(err, n.DB.Postpone(ctx, notice))
	}
	return true, n.DB.Dismiss(context.WithoutCancel(ctx), notice)
}

func (n *Notifier) post(ctx context.Context, message any) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, n.Endpoint, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	client := *n.Client
	// A redirect would turn the post into a GET, whose 200 would pass for delivery.
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err // without the URL, which is a webhook's secret
	}
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		answer, _ := io.ReadAll(io.LimitReader(response.Body, 200)) // the status is the news
		return fmt.Errorf("the receiver answered %s: %q", response.Status, answer)
	}
	return nil
}
