package app

//go:generate go run ./reference ../../docs/tools.md
