package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// Go collects garbage from a heap of runtimeFloor on, which a scan passes many times a second.
	runtimeFloor = 4 << 20
	heapFloor    = 32 << 20
	usualPercent = 100
)

// keepHeapFloor has garbage collected only once the heap reaches heapFloor, unless the user has chosen otherwise.
// It is for scans of trees. Work that is streamed gains little by it, and would take more memory.
func keepHeapFloor() {
	if os.Getenv("GOGC") == "" {
		aimAtFloor(0)
	}
}

// aimAtFloor sets the growth that takes a live heap to the floor, and does so again after the next collection.
func aimAtFloor(live uint64) {
	percent := usualPercent * heapFloor / max(live, runtimeFloor)
	debug.SetGCPercent(max(int(percent)-usualPercent, usualPercent))
	runtime.AddCleanup(new(*byte), func(sample []metrics.Sample) {
		metrics.Read(sample)
		aimAtFloor(sample[0].Value.Uint64())
	}, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
}
