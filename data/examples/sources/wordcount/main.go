// Wordcount finds the distinct words of a text, slowly, and profiles itself into cpu.pprof.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime/pprof"
	"slices"
	"strings"
)

func makeText(n int) string {
	var text strings.Builder
	for i := 0; i < n; i++ {
		fmt.Fprintf(&text, "Word%d ", i*7919%4000)
	}
	return text.String()
}

func distinct(words []string) []string {
	var seen []string
	for _, word := range words {
		word = strings.ToLower(word)
		if !slices.Contains(seen, word) {
			seen = append(seen, word)
		}
	}
	return seen
}

func main() {
	file, err := os.Create("cpu.pprof")
	if err != nil {
		log.Fatal(err)
	}
	pprof.StartCPUProfile(file)
	defer pprof.StopCPUProfile()

	words := strings.Fields(makeText(600000))
	fmt.Println(len(distinct(words)), "distinct words")
}
