package pilothouse

import (
	"io"

	"github.com/pilothouse-dev/pilothouse/adapter"
	"github.com/pilothouse-dev/pilothouse/internal/extract"
	"github.com/pilothouse-dev/pilothouse/internal/flow"
)

// The values that a Runtime takes and returns. docs/go-api.md lists their fields.
type (
	// Adapter is one agent's hold on a browser.
	Adapter = adapter.Adapter
	// Task is a job to be done: a saved flow, a flow that comes with the task, or a goal.
	Task = flow.Task
	// Result is what came of a task.
	Result = flow.Result
	// Status is how a task ended.
	Status = flow.Status
	// Stop says where and why a task ended short of done.
	Stop = flow.Stop
	// Metrics measures a run.
	Metrics = flow.Metrics
	// Pictures says of which steps a run's record keeps a screenshot.
	Pictures = flow.Pictures
	// Planner chooses the next action for a goal. It returns nil once the goal is met, or an error to give up.
	Planner = flow.Planner
	// Lesson says how to make a flow of the actions just done.
	Lesson = flow.Lesson
	// Learned is a flow that has just been saved.
	Learned = flow.Learned
	// Flow is a job that can be done again. Its Encode method gives the file that DecodeFlow reads.
	Flow = flow.Flow
	// Step is one action of a flow, with what it is aimed at and what should follow.
	Step = flow.Step
	// ReadOptions say what Read extracts.
	ReadOptions = extract.Options
	// Content is what Read extracted.
	Content = extract.Content
)

// The statuses of a task.
const (
	Done              = flow.Done
	Diverged          = flow.Diverged
	NeedsAgent        = flow.NeedsAgent
	NeedsPerson       = flow.NeedsPerson
	NeedsConfirmation = flow.NeedsConfirmation
	Failed            = flow.Failed
)

// The choices of pictures. By default they are of the steps that healed, and of the last.
const (
	EveryPicture = flow.EveryPicture
	NoPictures   = flow.NoPictures
)

// DecodeFlow reads and checks a flow file. An error names the line or the field at fault.
func DecodeFlow(file io.Reader) (Flow, error) { return flow.Decode(file) }
