package flow

import "slices"

// TakesInput reports whether what the step does depends on the task's input.
func (s Step) TakesInput() bool { return len(s.uses()) > 0 }

// InputsInOrder returns the names of the inputs in the order in which the steps first use them.
func (f Flow) InputsInOrder() (names []string) {
	var used []string
	for _, s := range f.Steps {
		used = append(used, s.uses()...)
	}
	for _, name := range append(used, f.InputNames()...) {
		if _, isInput := f.Inputs[name]; isInput && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// SignsInByInput reports whether the task's input decides as whom the flow signs in.
func (f Flow) SignsInByInput() bool {
	return slices.ContainsFunc(f.Steps, func(s Step) bool { return s.SignIn && s.TakesInput() })
}

// IrreversibleSteps returns the numbers, from 1, of the steps that needed a yes in the lesson.
func (f Flow) IrreversibleSteps() (numbers []int) {
	for i, s := range f.Steps {
		if s.Irreversible {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}
