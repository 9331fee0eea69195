package notes

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pilothouse-dev/pilothouse/internal/store"
)

// The limits on what toolbars send. What is accepted becomes an agent's prompt.
const (
	MaxRequestBytes = 2 << 20
	MaxTextLength   = 10_000 // characters in a comment or a reply
	maxItemBytes    = 192 << 10
	maxEvidence     = 48 << 10
	maxPacketBytes  = 128 << 10
	maxBatch        = 100
	maxReplies      = 200
	maxItems        = 1000 // in one session
	maxSessions     = 500
)

// Schema is the format of task packets.
const Schema = "devpilot.task-packet/v2"

// ErrBadRequest is wrapped by the errors for which the sender is to blame.
var ErrBadRequest = errors.New("bad request")

// Request is what a toolbar sends.
type Request struct {
	Version int    `json:"version"`
	Origin  string `json:"origin"`
	// Since is the revision that the toolbar has. At 0 it gets every item.
	Since  int64           `json:"since"`
	Packet json.RawMessage `json:"packet"`
	// Items are those that the toolbar has changed.
	Items []Item `json:"items"`
}

// Answer brings a toolbar up to date.
type Answer struct {
	Revision int64  `json:"revision"`
	Items    []Item `json:"items"`
	// Refused gives the reason for each item that was not taken. The others were.
	Refused map[string]string `json:"refused,omitempty"`
}

// OriginOf returns the origin of an http or https address, as a browser spells it, or "".
func OriginOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" || u.User != nil {
		return ""
	}
	usual := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), usual)
}

// Sync takes a toolbar's changes and returns those that it has not seen. The caller has made sure that the
// request really comes from its Origin.
func (b *Book) Sync(ctx context.Context, request Request) (Answer, error) {
	if err := request.check(); err != nil {
		return Answer{}, fmt.Errorf("%w: %w", ErrBadRequest, err)
	}
	sum := sha256.Sum256([]byte(request.Origin))
	sessionID := "session_" + hex.EncodeToString(sum[:4])
	answer := Answer{Refused: map[string]string{}}
	err := b.store.Write(ctx, schema, func(tx *sql.Tx) error {
		if err := keepSession(ctx, tx, sessionID, request); err != nil {
			return err
		}
		var kept int
		if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM feedback_items WHERE session_id = ? AND status != 'deleted'`, sessionID).Scan(&kept); err != nil {
			return err
		}
		ids := []string{}
		for _, sent := range request.Items {
			sent.SessionID = sessionID
			if refusal, err := take(ctx, tx, sent, request.Origin, &kept); err != nil {
				return err
			} else if refusal != nil {
				answer.Refused[sent.ID] = fmt.Sprintf("An item was not taken: %v.", refusal)
			}
			ids = append(ids, sent.ID)
		}
		// An item that was sent comes back even when unchanged, since the toolbar's version may have lost.
		sent, _ := json.Marshal(ids)
		var err error
		answer.Items, err = store.Collect(ctx, tx, itemFields,
			selectItems+`session_id = ? AND (revision > ? OR id IN (SELECT value FROM json_each(?))) ORDER BY rowid`, sessionID, request.Since, string(sent))
		if err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, `SELECT revision FROM feedback_sessions WHERE id = ?`, sessionID).Scan(&answer.Revision)
	})
	return answer, err
}

func (r Request) check() error {
	var packet struct{ Schema string }
	switch {
	case r.Version != 1:
		return fmt.Errorf("this server speaks version 1 of the toolbar's protocol, not %d: use a toolbar and a pilothouse of the same release", r.Version)
	case r.Origin == "" || OriginOf(r.Origin) != r.Origin || len(r.Origin) > 300:
		return errors.New("origin must be an http or https origin")
	case len(r.Items) > maxBatch:
		return fmt.Errorf("at most %d items fit in one request", maxBatch)
	case len(r.Packet) > maxPacketBytes:
		return fmt.Errorf("the packet is larger than %d kB", maxPacketBytes>>10)
	case json.Unmarshal(r.Packet, &packet) != nil || packet.Schema != Schema:
		return errors.New("packet must be a " + Schema)
	}
	return nil
}

func keepSession(ctx context.Context, tx *sql.Tx, id string, request Request) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM feedback_sessions WHERE revision = 0 AND id != ?1 AND
		(SELECT count(*) FROM feedback_sessions) >= ?2`, id, maxSessions)
	if err != nil {
		return err
	}
	var others int
	if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM feedback_sessions WHERE id != ?`, id).Scan(&others); err != nil {
		return err
	}
	if others >= maxSessions {
		return fmt.Errorf("%w: there are already notes on %d origins", ErrBadRequest, maxSessions)
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO feedback_sessions (id, origin, packet, updated_at) VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT (id) DO UPDATE SET packet = ?3`, id, request.Origin, string(request.Packet), time.Now().UnixMilli())
	return err
}

// take merges one item into the book, or says why it will not. It keeps the count of the session's items current.
func take(ctx context.Context, tx *sql.Tx, sent Item, origin string, kept *int) (refusal, err error) {
	if refusal = sent.check(origin); refusal != nil {
		return refusal, nil
	}
	found, err := store.Collect(ctx, tx, itemFields, selectItems+`id = ?`, sent.ID)
	if err != nil {
		return nil, err
	}
	stored := Item{ID: sent.ID, Type: sent.Type, Status: Deleted, StatusAt: -1, SessionID: sent.SessionID}
	if len(found) > 0 {
		stored = found[0]
	}
	if stored.SessionID != sent.SessionID || stored.Type != sent.Type {
		return errors.New("its id belongs to another item"), nil
	}
	merged, raised := merge(stored, sent)
	if reflect.DeepEqual(merged, stored) {
		return nil, nil
	}
	if len(merged.Replies) > maxReplies {
		return fmt.Errorf("it has more than %d replies", maxReplies), nil
	}
	if stored.Status == Deleted && merged.Status != Deleted {
		if *kept >= maxItems {
			return fmt.Errorf("this app already has %d; clear the closed ones and reload", maxItems), nil
		}
		*kept++
	} else if stored.Status != Deleted && merged.Status == Deleted {
		*kept--
	}
	if raised {
		merged.RaisedAt = time.Now().UnixMicro()
	}
	return nil, put(ctx, tx, merged)
}

func isID(id string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	return id != "" && len(id) <= 64 && strings.Trim(id, letters) == ""
}

func (it Item) check(origin string) error {
	stages := it.Type.Stages()
	switch {
	case !isID(it.ID):
		return errors.New("its id must be 1 to 64 letters, digits, _ or -")
	case stages == Stages{}:
		return errors.New("its type is unknown")
	case !slices.Contains([]Status{stages.Waiting, stages.Claimed, stages.Done, Dismissed, Deleted}, it.Status) || it.StatusAt < 0 || it.StatusAt > 1<<52:
		return errors.New("its status is unknown")
	case it.Status == Deleted:
		return nil
	case len(it.Evidence) > maxEvidence || len(it.RawTrace) > maxItemBytes:
		return errors.New("it is too large")
	}
	var gist Gist
	var trace Trace
	if !bytes.HasPrefix(it.Evidence, []byte("{")) || json.Unmarshal(it.Evidence, &gist) != nil || json.Unmarshal(it.RawTrace, &trace) != nil {
		return errors.New("its evidence or its trace is malformed")
	}
	if OriginOf(trace.URL) != origin || OriginOf(trace.Trail.URL) != origin {
		return errors.New("it is about another origin")
	}
	if it.Type == Repair && !isID(gist.StabilityItemID) {
		return errors.New("it names no incident")
	}
	for _, reply := range it.Replies {
		if !isID(reply.ID) || (reply.Role != Human && reply.Role != Agent) {
			return errors.New("a reply is malformed")
		}
		if err := checkLength(reply.Text); err != nil {
			return err
		}
	}
	return checkLength(gist.Comment)
}

func checkLength(text string) error {
	if length := utf8.RuneCountInString(text); length > MaxTextLength {
		return fmt.Errorf("the text has %d characters, and the limit is %d", length, MaxTextLength)
	}
	return nil
}

// Answer adds an agent's reply.
func (it *Item) Answer(text string) error {
	if len(it.Replies) >= maxReplies {
		return fmt.Errorf("%s already has %d replies, which is the limit", it.ID, maxReplies)
	}
	it.Replies = append(it.Replies, Reply{ID: "reply_" + strings.ToLower(rand.Text()[:10]), Role: Agent, Text: text, CreatedAt: time.Now().UnixMilli()})
	return checkLength(text)
}
