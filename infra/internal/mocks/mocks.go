// Package mocks runs components under Pulumi's mocks, and keeps what they register for a test to examine.
package mocks

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/require"

	"chatlake/infra/policy"
)

// Resource is one registration.
type Resource struct {
	Type, Name string
	Inputs     resource.PropertyMap
	// Parent and DependsOn hold URNs.
	Parent        string
	DependsOn     []string
	IgnoreChanges []string
	// Protect is nil where the resource leaves it to its parent.
	Protect *bool
}

// Get returns the input at a path such as "rules[0].status", or nil.
func (r Resource) Get(path string) any {
	keys, err := resource.ParsePropertyPath(path)
	if err != nil {
		panic(err)
	}
	value, _ := keys.Get(resource.NewProperty(r.Inputs))
	return value.Mappable()
}

// Needs tells whether the resource depends directly on another.
func (r Resource) Needs(other Resource) bool {
	return slices.ContainsFunc(r.DependsOn, func(urn string) bool {
		return strings.HasSuffix(urn, other.Type+"::"+other.Name)
	})
}

// Statements parses the policy document in an input.
func (r Resource) Statements(t *testing.T, path string) []policy.Statement {
	t.Helper()
	var document struct{ Statement []policy.Statement }
	require.NoError(t, json.Unmarshal([]byte(r.Get(path).(string)), &document))
	return document.Statement
}

// Functions maps the token of a provider function to its answer.
type Functions map[string]func(args resource.PropertyMap) map[string]any

// Stack is a mocked stack. The zero value is ready to run.
type Stack struct {
	Functions Functions
	// Outputs are added to the outputs of each resource of a type.
	Outputs map[string]resource.PropertyMap

	mutex     sync.Mutex
	resources []Resource
}

// Run runs a program on an empty Stack.
func Run(t *testing.T, program pulumi.RunFunc) *Stack {
	t.Helper()
	stack := &Stack{}
	require.NoError(t, stack.Run(program))
	return stack
}

// Run runs a program as the stack "test" of the project "chatlake".
func (s *Stack) Run(program pulumi.RunFunc) error {
	return pulumi.RunErr(program, pulumi.WithMocks("chatlake", "test", s))
}

// All returns the resources whose type ends with a suffix such as ":BucketV2".
func (s *Stack) All(typeSuffix string) []Resource {
	return slices.DeleteFunc(slices.Clone(s.resources), func(r Resource) bool { return !strings.HasSuffix(r.Type, typeSuffix) })
}

// One returns the only resource of a type.
func (s *Stack) One(t *testing.T, typeSuffix string) Resource {
	t.Helper()
	found := s.All(typeSuffix)
	require.Len(t, found, 1, "resources of type %s", typeSuffix)
	return found[0]
}

// Named returns the resource of a type and name.
func (s *Stack) Named(t *testing.T, typeSuffix, name string) Resource {
	t.Helper()
	found := s.All(typeSuffix)
	index := slices.IndexFunc(found, func(r Resource) bool { return r.Name == name })
	require.GreaterOrEqual(t, index, 0, "no %s named %s", typeSuffix, name)
	return found[index]
}

// Object returns the only S3 object with this file name, in whatever folder.
func (s *Stack) Object(t *testing.T, name string) Resource {
	t.Helper()
	found := slices.DeleteFunc(s.All(":BucketObjectv2"), func(r Resource) bool { return !strings.HasSuffix(r.Name, "/"+name) })
	require.Len(t, found, 1, "objects named %s", name)
	return found[0]
}

// RequireAllUnder checks that every resource descends from a component: one that does not would
// miss the component's providers and protection.
func (s *Stack) RequireAllUnder(t *testing.T, componentType string) {
	t.Helper()
	s.One(t, componentType)
	for _, r := range s.resources {
		if r.Type != componentType {
			require.Contains(t, r.Parent, componentType, "parent of %s %s", r.Type, r.Name)
		}
	}
}

// NewResource echoes a resource's inputs, with an id, an ARN and a name made from its logical name.
func (s *Stack) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	rpc := args.RegisterRPC
	s.resources = append(s.resources, Resource{
		Type: args.TypeToken, Name: args.Name, Inputs: args.Inputs, Parent: rpc.GetParent(),
		DependsOn: rpc.GetDependencies(), IgnoreChanges: rpc.GetIgnoreChanges(), Protect: rpc.Protect,
	})
	outputs := resource.NewPropertyMapFromMap(map[string]any{
		"arn": args.Name + "-arn", "name": args.Name + "-name", "bucket": args.Name + "-bucket",
	})
	maps.Copy(outputs, args.Inputs)
	maps.Copy(outputs, s.Outputs[args.TypeToken])
	return args.Name + "-id", outputs, nil
}

// Call answers a provider function.
func (s *Stack) Call(args pulumi.MockCallArgs) (resource.PropertyMap, error) {
	if answer, ok := s.Functions[args.Token]; ok {
		return resource.NewPropertyMapFromMap(answer(args.Args)), nil
	}
	return resource.PropertyMap{}, nil
}

// SetConfig gives the test's programs these settings, of which some may be secret.
func SetConfig(t *testing.T, settings map[string]string, secretKeys ...string) {
	t.Helper()
	for variable, value := range map[string]any{pulumi.EnvConfig: settings, pulumi.EnvConfigSecretKeys: secretKeys} {
		text, err := json.Marshal(value)
		require.NoError(t, err)
		t.Setenv(variable, string(text))
	}
}
