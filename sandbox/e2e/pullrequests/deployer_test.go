package pullrequests

import (
	_ "embed"
	"testing"

	"github.com/stretchr/testify/assert"
)

//go:embed testdata/deployer.py
var deployerCalls string

// checkDeployRole makes the calls on which AWS's conditions do not hold as one would expect, and some
// that the role must be refused.
func (tm team) checkDeployRole(t *testing.T) {
	output := tm.stack.Run(t, "python", "-c", deployerCalls, tm.deploy.AccessKeyID, tm.bootstrap.Output(t, "permissionsBoundary"))
	assert.Equal(t, `disassociate the address of a deleted NAT gateway: InvalidAssociationID.NotFound
release it: done
disassociate someone else's address: UnauthorizedOperation
delete someone else's subnet: UnauthorizedOperation
make a VPC without the tag: UnauthorizedOperation
make a role without the boundary: AccessDenied
make a role: done
read it once it is gone: NoSuchEntity
read its policy: NoSuchEntity
delete its policy: NoSuchEntity
delete it: NoSuchEntity
delete someone else's role: AccessDenied
make a key: done
turn on its rotation at once: done
read its policy at once: done
change the policy of a key with an alias: AccessDeniedException
delete a key without the tag: AccessDeniedException
`, output)
}
