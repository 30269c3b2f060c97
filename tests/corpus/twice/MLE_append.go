package main

func main() {
	for values := []int{}; ; {
		values = append(values, 1)
	}
}
