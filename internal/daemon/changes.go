package daemon

import "sync"

// changes wakes whoever waits for the next change of something.
type changes struct {
	lock sync.Mutex
	next chan struct{} // nil while nobody waits
}

// Changed gives a channel that is closed at the next change.
func (c *changes) Changed() <-chan struct{} {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.next == nil {
		c.next = make(chan struct{})
	}
	return c.next
}

func (c *changes) announce() {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.next != nil {
		close(c.next)
		c.next = nil
	}
}
