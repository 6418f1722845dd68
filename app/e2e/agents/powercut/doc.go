// Package powercut cuts the power under the real agents. It is apart from the
// other tests of theirs because it needs root. Its tests are behind the build tag agents.
package powercut
