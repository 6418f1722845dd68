package wire

import "encoding/json"

// Verbatim is a list of strings that crosses JSON byte for byte. Arguments and
// variables need not be UTF-8, and a plain string would be "repaired".
type Verbatim []string

// MarshalJSON writes each string as base64.
func (v Verbatim) MarshalJSON() ([]byte, error) {
	list := make([][]byte, len(v))
	for i, s := range v {
		list[i] = []byte(s)
	}
	return json.Marshal(list)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (v *Verbatim) UnmarshalJSON(data []byte) error {
	var list [][]byte
	if err := json.Unmarshal(data, &list); err != nil {
		return err
	}
	*v = nil
	for _, b := range list {
		*v = append(*v, string(b))
	}
	return nil
}
