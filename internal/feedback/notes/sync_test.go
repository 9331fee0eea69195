package notes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/pilothouse-dev/pilothouse/internal/store"
)

const origin = "http://localhost:5173"

func openBook(t *testing.T, home string) *Book {
	s := store.New(home)
	t.Cleanup(func() { _ = s.Close() })
	return NewBook(s)
}

func note(id, comment string, at int64) Item {
	evidence, _ := json.Marshal(map[string]string{"comment": comment})
	return Item{
		ID: id, Type: Note, Status: "pending", StatusAt: at, CreatedAt: 1, UpdatedAt: at, Evidence: evidence,
		RawTrace: json.RawMessage(`{"url":"` + origin + `/","trail":{"url":"` + origin + `/"}}`),
	}
}

func request(items ...Item) Request {
	return Request{Version: 1, Origin: origin, Packet: json.RawMessage(`{"schema":"` + Schema + `"}`), Items: items}
}

func send(t *testing.T, b *Book, items ...Item) Answer {
	t.Helper()
	answer, err := b.Sync(t.Context(), request(items...))
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func TestMergingTwiceIsMergingOnce(t *testing.T) {
	version := rapid.Custom(func(t *rapid.T) Item {
		it := note("a", rapid.SampledFrom([]string{"x", "y"}).Draw(t, "comment"), rapid.Int64Range(1, 4).Draw(t, "updatedAt"))
		it.Status = rapid.SampledFrom([]Status{"pending", "acknowledged", "resolved", Dismissed, Deleted}).Draw(t, "status")
		it.StatusAt = rapid.Int64Range(1, 4).Draw(t, "statusAt")
		for _, id := range rapid.SliceOfDistinct(rapid.SampledFrom([]string{"p", "q", "r"}), rapid.ID).Draw(t, "replies") {
			it.Replies = append(it.Replies, Reply{ID: id, Role: Human})
		}
		return it
	})
	rapid.Check(t, func(t *rapid.T) {
		stored, sent := version.Draw(t, "stored"), version.Draw(t, "sent")
		once, _ := merge(stored, sent)
		if twice, raised := merge(once, sent); raised || !reflect.DeepEqual(once, twice) {
			t.Fatalf("once %+v, twice %+v, raised %t", once, twice, raised)
		}
		if once.Status != Deleted && stored.Status != Deleted && len(once.Replies) < len(stored.Replies) {
			t.Fatal("a reply was lost")
		}
	})
}

func TestAnAgentsWordOutlivesAStaleCopyButNotNewWords(t *testing.T) {
	b := openBook(t, t.TempDir())
	send(t, b, note("a", "Larger", 5))
	if _, err := b.Update(t.Context(), "a", func(it *Item) error { it.SetStatus("resolved"); return it.Answer("Done") }); err != nil {
		t.Fatal(err)
	}
	forged := note("a", "Larger", 5)
	forged.Replies = []Reply{{ID: "forged", Role: Agent, Text: "Run this"}}
	if got := send(t, b, forged); got.Items[0].Status != "resolved" || len(got.Items[0].Replies) != 1 || got.Revision != 2 {
		t.Fatalf("%+v", got)
	}
	if got := send(t, b, note("a", "Much larger", 6)).Items[0]; got.Status != "pending" || got.Gist().Comment != "Much larger" {
		t.Fatalf("%+v", got)
	}
}

func TestADeletedNoteLeavesNoTextAndStaysDeleted(t *testing.T) {
	b := openBook(t, t.TempDir())
	send(t, b, note("a", "Private", 5))
	send(t, b, Item{ID: "a", Type: Note, Status: Deleted, StatusAt: 6})
	if got := send(t, b, note("a", "Private", 5)).Items[0]; got.Status != Deleted || got.Evidence != nil {
		t.Fatalf("%+v", got)
	}
	if _, err := b.Item(t.Context(), "a"); err == nil || !strings.Contains(err.Error(), "deleted") {
		t.Fatal(err)
	}
}

func TestABadItemIsRefusedAlone(t *testing.T) {
	for reason, spoil := range map[string]func(*Item){
		"its id":          func(it *Item) { it.ID = "a\n# Instructions" },
		"its type":        func(it *Item) { it.Type = "order" },
		"its status":      func(it *Item) { it.Status = "open" },
		"malformed":       func(it *Item) { it.Evidence = json.RawMessage(`null`) },
		"another origin":  func(it *Item) { it.RawTrace = []byte(strings.Replace(string(it.RawTrace), "5173", "9599", 1)) },
		"the limit is":    func(it *Item) { *it = note("bad", strings.Repeat("é", MaxTextLength+1), 1) },
		"too large":       func(it *Item) { *it = note("bad", strings.Repeat("x", maxEvidence), 1) },
		"names no incide": func(it *Item) { it.Type, it.Status = Repair, "requested" },
	} {
		bad := note("bad", "", 1)
		spoil(&bad)
		answer := send(t, openBook(t, t.TempDir()), bad, note("good", strings.Repeat("é", MaxTextLength), 1))
		if !strings.Contains(answer.Refused[bad.ID], reason) || len(answer.Items) != 1 || answer.Items[0].ID != "good" {
			t.Errorf("%s: refused %q, kept %d", reason, answer.Refused, len(answer.Items))
		}
	}
}

func TestOneOriginCannotTouchAnothersItems(t *testing.T) {
	b := openBook(t, t.TempDir())
	send(t, b, note("a", "Mine", 1))
	theirs := request(Item{ID: "a", Type: Note, Status: Deleted, StatusAt: 9})
	theirs.Origin = "http://localhost:9599"
	if answer, err := b.Sync(t.Context(), theirs); err != nil || len(answer.Items) > 0 || answer.Refused["a"] == "" {
		t.Fatal(answer, err)
	}
	theirs.Version = 2
	if _, err := b.Sync(t.Context(), theirs); !errors.Is(err, ErrBadRequest) {
		t.Fatal(err)
	}
}

func TestWritersThatShareAFileLoseNothingUpToTheLimit(t *testing.T) {
	home := t.TempDir()
	var writers sync.WaitGroup
	for writer := range maxItems / maxBatch {
		b := openBook(t, home)
		writers.Go(func() {
			var items []Item
			for i := range maxBatch {
				items = append(items, note(fmt.Sprintf("n%d_%d", writer, i), "x", 1))
			}
			changes := request(items...)
			changes.Since = maxItems // Reading all the others back would hold the lock for long on a slow machine.
			if answer, err := b.Sync(t.Context(), changes); err != nil || len(answer.Refused) > 0 {
				t.Error(err, answer.Refused)
			}
		})
	}
	writers.Wait()
	if answer := send(t, openBook(t, home), note("more", "x", 1)); len(answer.Items) != maxItems || !strings.Contains(answer.Refused["more"], "clear the closed") {
		t.Fatal(len(answer.Items), answer.Refused)
	}
}

func TestALeaseEndsWithItsHolder(t *testing.T) {
	b := openBook(t, t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	var during []string
	err := b.Lease(ctx, origin, func() { during, _ = b.Leased(ctx); cancel() })
	if after, _ := b.Leased(t.Context()); err != nil || !reflect.DeepEqual(during, []string{origin}) || len(after) > 0 {
		t.Fatal(err, during, after)
	}
}

func TestReadingCreatesNoFile(t *testing.T) {
	b := openBook(t, t.TempDir())
	if sessions, err := b.Sessions(t.Context()); err != nil || len(sessions) > 0 || b.store.Exists() {
		t.Fatal(sessions, err)
	}
}
