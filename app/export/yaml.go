package export

import (
	"strings"

	"go.yaml.in/yaml/v4"
)

// yamlDocuments writes values as one stream.
func yamlDocuments[T any](documents ...T) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	for _, document := range documents {
		if err := encoder.Encode(document); err != nil {
			return "", err
		}
	}
	err := encoder.Close()
	return text.String(), err
}
