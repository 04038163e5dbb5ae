package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// configFlag names a JSON file of flags. The command line and the environment go before it.
type configFlag string

// BeforeResolve is called by kong when the flag is on the command line or in the environment.
func (configFlag) BeforeResolve(ctx *kong.Context, trace *kong.Path) error {
	path, _ := ctx.FlagValue(trace.Flag).(configFlag)
	if path == "" {
		return nil
	}
	resolver, err := loadConfig(ctx.Model, string(path))
	if err == nil {
		ctx.AddResolver(resolver)
	}
	return err
}

// loadConfig refuses a key that names no flag: a misspelt limit would otherwise check nothing.
func loadConfig(model *kong.Application, path string) (kong.Resolver, error) {
	data, err := readSmallFile(path)
	if err != nil {
		return nil, fmt.Errorf("--config: %w", err)
	}
	var values map[string]json.RawMessage
	if err := json.Unmarshal(data, &values); err != nil {
		return nil, fmt.Errorf("--config %s is not a JSON object: %w", path, err)
	}
	var names []string
	for _, command := range model.Children {
		for _, flag := range command.Flags {
			names = append(names, flag.Name)
		}
	}
	spelt := map[string]json.RawMessage{}
	for key, value := range values {
		if name := strings.ReplaceAll(key, "_", "-"); !slices.Contains(names, name) {
			return nil, fmt.Errorf("--config %s: %q names no flag%s", path, key, didYouMean(name, names))
		}
		spelt[strings.ReplaceAll(key, "-", "_")] = value
	}
	data, _ = json.Marshal(spelt) // It was JSON a moment ago.
	fromFile, err := kong.JSON(bytes.NewReader(data))
	return kong.ResolverFunc(func(ctx *kong.Context, parent *kong.Path, flag *kong.Flag) (any, error) {
		if slices.ContainsFunc(flag.Envs, func(name string) bool { return os.Getenv(name) != "" }) {
			return nil, nil
		}
		return fromFile.Resolve(ctx, parent, flag)
	}), err
}
