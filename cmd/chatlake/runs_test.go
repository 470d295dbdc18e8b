package main

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/emrserverless/types"
	"github.com/stretchr/testify/assert"
)

func TestARunHasAPriceOnceItIsBilled(t *testing.T) {
	assert.Nil(t, usd(types.ResourceUtilization{}))
	assert.Equal(t, new("0.6059"), usd(types.ResourceUtilization{VCPUHour: new(8.0), MemoryGBHour: new(32.0)}))
}
