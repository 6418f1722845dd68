// Package torture kills the real program at random moments, and checks that
// nothing it acknowledged is lost. Its tests are behind the build tag torture.
package torture
