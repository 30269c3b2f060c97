package main

import (
	"fmt"
	"time"
)

var garbage []int

func main() {
	var n int
	fmt.Scan(&n)
	for k := 0; k < 200; k++ {
		garbage = make([]int, 1<<17)
	}
	time.Sleep(time.Millisecond)
	fmt.Println(2 * n)
}
