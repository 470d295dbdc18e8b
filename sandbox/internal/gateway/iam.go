package gateway

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"chatlake/sandbox/internal/moto"
	"chatlake/sandbox/internal/policy"
)

// iamNeeds asks for the action on a role or a policy. Creating one with tags needs its tagging action too.
func (g *Gateway) iamNeeds(r *request) []policy.Request {
	form, inAccount := r.form, "arn:aws:iam::"+r.caller.Account+":"
	need := policy.Request{Action: "iam:" + r.operation, Resource: "*", Context: requestTags(form, "Tags.member.")}
	tagged, boundary := len(need.Context) > 0, form.Get("PermissionsBoundary")
	switch path := cmp.Or(form.Get("Path"), "/"); {
	case r.operation == "CreateRole":
		need.Resource = inAccount + "role" + path + form.Get("RoleName")
	case r.operation == "CreatePolicy":
		need.Resource = inAccount + "policy" + path + form.Get("PolicyName")
	case form.Has("RoleName"):
		// IAM cannot know the path of a role that is gone, so it checks the call without one.
		role, _ := g.moto.Query(r.Context(), r.caller.Scope, "iam", "GetRole", "RoleName", form.Get("RoleName"))
		need.Resource = cmp.Or(moto.First(role, "Arn"), inAccount+"role/"+form.Get("RoleName"))
		boundary = cmp.Or(boundary, moto.First(role, "PermissionsBoundaryArn"))
	case form.Has("UserName"):
		need.Resource = inAccount + "user/" + form.Get("UserName")
	case form.Has("GroupName"):
		need.Resource = inAccount + "group/" + form.Get("GroupName")
	case form.Has("PolicyArn"):
		need.Resource = form.Get("PolicyArn")
	}
	if form.Has("PolicyArn") {
		need.Context["iam:PolicyARN"] = form.Get("PolicyArn")
	}
	if boundary != "" {
		need.Context["iam:PermissionsBoundary"] = boundary
	}
	needs := []policy.Request{need}
	if kind, creates := strings.CutPrefix(r.operation, "Create"); creates && tagged {
		need.Action = "iam:Tag" + kind
		needs = append(needs, need)
	}
	return needs
}

// requestTags reads the query protocol's list of tags as condition keys.
func requestTags(form url.Values, list string) map[string]string {
	context := map[string]string{}
	for i := 1; form.Has(list + strconv.Itoa(i) + ".Key"); i++ {
		item := list + strconv.Itoa(i)
		context["aws:RequestTag/"+form.Get(item+".Key")] = form.Get(item + ".Value")
	}
	return context
}
