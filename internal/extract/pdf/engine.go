package pdf

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/pilothouse-dev/pilothouse/state"
)

// maxMemoryPages holds the engine to 1 GB, in WebAssembly's pages of 64 KB.
const maxMemoryPages = 16_384

// turn lets one engine run at a time, which bounds the memory and compiles it only once.
var turn = make(chan struct{}, 1)

// withEngine starts an engine for one job and frees it afterwards, so a server that has read a PDF stays small.
func withEngine(ctx context.Context, cacheDir string, job func(pdfium.Pdfium) (state.Document, error)) (state.Document, error) {
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return state.Document{}, context.Cause(ctx)
	}
	defer debug.FreeOSMemory()

	// Being able to stop makes the engine three times slower, and keeps a malformed file from holding it for good.
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemoryPages).WithCloseOnContextDone(true)
	// Without a folder to write to, each start only takes longer.
	if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
		defer cache.Close(ctx)
		config = config.WithCompilationCache(cache)
	}
	pool, err := webassembly.Init(webassembly.Config{
		Context: experimental.WithCompilationWorkers(ctx, runtime.NumCPU()), MaxTotal: 1, RuntimeConfig: config,
		// The defaults are the whole file system, and the streams that carry MCP.
		FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
	if err != nil {
		return state.Document{}, failure(ctx, fmt.Errorf("cannot start the PDF reader: %w", err))
	}
	defer pool.Close()
	engine, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return state.Document{}, failure(ctx, fmt.Errorf("cannot start the PDF reader: %w", err))
	}
	defer engine.Close()
	doc, err := job(engine)
	return doc, failure(ctx, err)
}

// failure keeps a stopped engine from being taken for a damaged file.
func failure(ctx context.Context, err error) error { return cmp.Or(context.Cause(ctx), err) }
