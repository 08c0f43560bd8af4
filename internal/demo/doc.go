// Package demo runs a throwaway dashboard with two weeks of a fictional shop's traffic in it.
package demo
