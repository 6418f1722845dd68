package hooks

import "sync"

// memo works out each key's value once. Its zero value is ready, and it is safe for concurrent use.
type memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]V
}

func (m *memo[K, V]) get(key K, compute func(K) V) V {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, ok := m.values[key]
	if !ok {
		if m.values == nil {
			m.values = map[K]V{}
		}
		value = compute(key)
		m.values[key] = value
	}
	return value
}
