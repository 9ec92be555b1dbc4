package revision

import (
	"bytes"
	"encoding/hex"
	"path"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
)

// inTables looks a ref up in a stack of reftables, of which the last is the newest.
func (s *refStore) inTables(dir string, tables []string, name string) string {
	for _, table := range slices.Backward(tables) {
		file, err := s.files.Open(path.Join(dir, table))
		if err != nil {
			return ""
		}
		saved, err := analyzers.ReadAll(file)
		if file.Close() != nil || err != nil || !s.afford(4096+len(saved)) {
			return ""
		}
		if value, isDecided := inTable(saved, name); isDecided {
			return value
		}
	}
	return ""
}

// A cursor reads a table. Past the end it gives nothing, and is damaged.
type cursor struct {
	rest      []byte
	isDamaged bool
}

func (c *cursor) take(count int) (taken []byte) {
	if count < 0 || count > len(c.rest) {
		c.rest, c.isDamaged = nil, true
		return nil
	}
	taken, c.rest = c.rest[:count], c.rest[count:]
	return taken
}

func (c *cursor) fixed(width int) (number int) {
	for _, digit := range c.take(width) {
		number = number<<8 | int(digit)
	}
	return number
}

func (c *cursor) varint() int {
	digit := c.fixed(1)
	number := digit & 0x7f
	for digit&0x80 != 0 {
		digit = c.fixed(1)
		number = (number+1)<<7 | digit&0x7f
	}
	return number
}

// inTable reads the ref blocks, which come first. A deletion and damage decide too, so that no older value is taken.
func inTable(saved []byte, name string) (value string, isDecided bool) {
	table, idSize := cursor{rest: saved}, 20
	switch header := string(table.take(24)); {
	case len(header) > 0 && header[:5] == "REFT\x02":
		if string(table.take(4)) == "s256" {
			idSize = 32
		}
	case len(header) == 0 || header[:5] != "REFT\x01":
		return "", true
	}
	// The length of the first block counts the header.
	for before := len(saved) - len(table.rest); table.fixed(1) == 'r'; before = 0 {
		block := table.take(table.fixed(3) - before - 4)
		if len(block) < 2 {
			return "", true
		}
		restarts := (&cursor{rest: block[len(block)-2:]}).fixed(2)
		if value, isDecided = inBlock(cursor{rest: block[:max(0, len(block)-2-3*restarts)]}, name, idSize); isDecided {
			return value, true
		}
		table.rest = bytes.TrimLeft(table.rest, "\x00")
	}
	return "", table.isDamaged
}

func inBlock(records cursor, name string, idSize int) (value string, isDecided bool) {
	const deletion, peeled, symbolicRef = 0, 2, 3
	var key []byte
	for len(records.rest) > 0 {
		kept, lengthAndKind := records.varint(), records.varint()
		if kept < 0 || kept > len(key) {
			return "", true
		}
		key = append(key[:kept], records.take(lengthAndKind>>3)...)
		records.varint() // when it was written
		switch kind := lengthAndKind & 7; kind {
		case deletion:
			value = ""
		case symbolicRef:
			value = symbolic + string(records.take(records.varint()))
		default:
			if value = hex.EncodeToString(records.take(idSize)); kind == peeled {
				records.take(idSize)
			}
		}
		if string(key) == name {
			return value, true
		}
	}
	return "", records.isDamaged
}
