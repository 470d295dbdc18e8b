package athena

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/google/uuid"

	"chatlake/sandbox/internal/access"
	"chatlake/sandbox/internal/awsapi"
)

const (
	engine3        = "Athena engine version 3"
	smallestCutoff = 10_000_000
	longestQuery   = 262144
	largestPage    = 50
)

var workgroupName = regexp.MustCompile(`^[a-zA-Z0-9._-]{1,128}$`)

type workgroup struct {
	Name, State   string
	Description   *string `json:",omitempty"`
	CreationTime  float64
	Configuration configuration

	scope        awsapi.Scope
	tags         []tag
	namedQueries []*namedQuery
	executions   []*execution
}

type configuration struct {
	BytesScannedCutoffPerQuery      *int64 `json:",omitempty"`
	EnforceWorkGroupConfiguration   *bool
	PublishCloudWatchMetricsEnabled *bool
	RequesterPaysEnabled            *bool
	EngineVersion                   engineVersion
	ResultConfiguration             resultConfiguration `json:",omitzero"`
}

type configurationUpdates struct {
	configuration
	RemoveBytesScannedCutoffPerQuery bool
	ResultConfigurationUpdates       resultConfiguration
}

type engineVersion struct{ SelectedEngineVersion, EffectiveEngineVersion string }

type resultConfiguration struct {
	OutputLocation          string         `json:",omitempty"`
	ExpectedBucketOwner     string         `json:",omitempty"`
	EncryptionConfiguration *encryption    `json:",omitempty"`
	ACLConfiguration        *awsapi.Object `json:"AclConfiguration,omitempty"`
}

type encryption struct {
	EncryptionOption string
	KmsKey           string `json:",omitempty"`
}

// encryption gives the headers of a result's upload. They outrank the bucket's default.
func (r resultConfiguration) encryption() http.Header {
	switch e := r.EncryptionConfiguration; {
	case e == nil:
		return nil
	case e.EncryptionOption == "SSE_KMS":
		return http.Header{access.EncryptionHeader: {"aws:kms"}, access.KeyHeader: {e.KmsKey}}
	}
	return http.Header{access.EncryptionHeader: {"AES256"}}
}

type tag struct{ Key, Value string }

type namedQuery struct {
	ID                                     string  `json:"NamedQueryId"`
	Description                            *string `json:",omitempty"`
	Name, Database, QueryString, WorkGroup string
	token                                  string
}

func (w *workgroup) arn() string { return w.scope.ARN(Name, "workgroup/"+w.Name) }

func (w *workgroup) namedQuery(id string) *namedQuery {
	if i := slices.IndexFunc(w.namedQueries, func(q *namedQuery) bool { return q.ID == id }); i >= 0 {
		return w.namedQueries[i]
	}
	return nil
}

// configure replaces the parts of the configuration that a request names.
func (w *workgroup) configure(request configuration) error {
	c := w.Configuration
	c.BytesScannedCutoffPerQuery = cmp.Or(request.BytesScannedCutoffPerQuery, c.BytesScannedCutoffPerQuery)
	c.EnforceWorkGroupConfiguration = cmp.Or(request.EnforceWorkGroupConfiguration, c.EnforceWorkGroupConfiguration, new(true))
	c.PublishCloudWatchMetricsEnabled = cmp.Or(request.PublishCloudWatchMetricsEnabled, c.PublishCloudWatchMetricsEnabled, new(true))
	c.RequesterPaysEnabled = cmp.Or(request.RequesterPaysEnabled, c.RequesterPaysEnabled, new(false))
	c.ResultConfiguration = cmp.Or(request.ResultConfiguration, c.ResultConfiguration)
	selected := cmp.Or(request.EngineVersion.SelectedEngineVersion, c.EngineVersion.SelectedEngineVersion, "AUTO")
	c.EngineVersion = engineVersion{SelectedEngineVersion: selected, EffectiveEngineVersion: engine3}
	if selected != "AUTO" && selected != engine3 {
		return invalid("%s is not a valid engine version", selected)
	}
	if cutoff := c.BytesScannedCutoffPerQuery; cutoff != nil && *cutoff < smallestCutoff {
		return invalid("BytesScannedCutoffPerQuery must be at least %d", smallestCutoff)
	}
	if location := c.ResultConfiguration.OutputLocation; location != "" {
		if _, _, ok := awsapi.SplitS3(location); !ok {
			return invalid("OutputLocation is not a valid S3 path.")
		}
	}
	w.Configuration = c
	return nil
}

func (s *Service) createWorkGroup(c call) (any, error) {
	if !workgroupName.MatchString(c.Name) {
		return nil, invalid("The workgroup's name must match %s", workgroupName)
	}
	if slices.ContainsFunc(s.workgroups, func(w *workgroup) bool { return w.arn() == c.group.arn() }) {
		return nil, invalid("WorkGroup is already created")
	}
	if err := c.group.configure(c.Configuration); err != nil {
		return nil, err
	}
	c.group.State, c.group.Description, c.group.CreationTime = "ENABLED", c.Description, awsapi.Seconds(time.Now())
	s.workgroups = append(s.workgroups, c.group)
	return s.tag(c)
}

func (s *Service) getWorkGroup(c call) (any, error) {
	return awsapi.Object{"WorkGroup": c.group}, nil
}

func (s *Service) updateWorkGroup(c call) (any, error) {
	updates := c.ConfigurationUpdates
	updates.ResultConfiguration = updates.ResultConfigurationUpdates
	if err := c.group.configure(updates.configuration); err != nil {
		return nil, err
	}
	if updates.RemoveBytesScannedCutoffPerQuery {
		c.group.Configuration.BytesScannedCutoffPerQuery = nil
	}
	c.group.State, c.group.Description = cmp.Or(c.State, c.group.State), cmp.Or(c.Description, c.group.Description)
	return awsapi.Object{}, nil
}

func (s *Service) deleteWorkGroup(c call) (any, error) {
	if !c.RecursiveDeleteOption && len(c.group.namedQueries)+len(c.group.executions) > 0 {
		return nil, invalid("WorkGroup %s is not empty", c.group.Name)
	}
	for _, e := range c.group.executions {
		e.stop(errStopped)
	}
	s.workgroups = slices.DeleteFunc(s.workgroups, func(w *workgroup) bool { return w == c.group })
	return awsapi.Object{}, nil
}

func (s *Service) listWorkGroups(c call) (any, error) {
	groups := slices.DeleteFunc(slices.Clone(s.workgroups), func(w *workgroup) bool { return w.scope != c.caller.Scope })
	groups, next, err := page(c, groups, largestPage)
	return awsapi.Object{"WorkGroups": groups, "NextToken": next}, err
}

func (s *Service) listTags(c call) (any, error) {
	return awsapi.Object{"Tags": append([]tag{}, c.group.tags...)}, nil
}

func (s *Service) tag(c call) (any, error) {
	for _, added := range c.Tags {
		c.group.tags = append(slices.DeleteFunc(c.group.tags, func(t tag) bool { return t.Key == added.Key }), added)
	}
	return awsapi.Object{}, nil
}

func (s *Service) untag(c call) (any, error) {
	c.group.tags = slices.DeleteFunc(c.group.tags, func(t tag) bool { return slices.Contains(c.TagKeys, t.Key) })
	return awsapi.Object{}, nil
}

func checkLength(field, value string, least, most int) error {
	if length := utf8.RuneCountInString(value); length < least || length > most {
		return invalid("Value at '%s' failed to satisfy constraint: Member must have length between %d and %d", field, least, most)
	}
	return nil
}

func (s *Service) createNamedQuery(c call) (any, error) {
	err := cmp.Or(checkLength("name", c.Name, 1, 128), checkLength("database", c.Database, 1, 255),
		checkLength("queryString", c.QueryString, 1, longestQuery), checkLength("description", aws.ToString(c.Description), 0, 1024))
	if err != nil {
		return nil, err
	}
	for _, first := range c.group.namedQueries {
		if first.token != "" && first.token == c.ClientRequestToken {
			return awsapi.Object{"NamedQueryId": first.ID}, nil
		}
	}
	query := &namedQuery{
		ID: uuid.NewString(), Name: c.Name, Description: c.Description, Database: c.Database,
		QueryString: c.QueryString, WorkGroup: c.group.Name, token: c.ClientRequestToken,
	}
	c.group.namedQueries = append(c.group.namedQueries, query)
	return awsapi.Object{"NamedQueryId": query.ID}, nil
}

func (s *Service) getNamedQuery(c call) (any, error) {
	return awsapi.Object{"NamedQuery": c.group.namedQuery(c.NamedQueryID)}, nil
}

func (s *Service) batchGetNamedQuery(c call) (any, error) {
	if len(c.NamedQueryIDs) > largestPage {
		return nil, invalid("At most %d named queries can be read at once", largestPage)
	}
	found, missing := []*namedQuery{}, []awsapi.Object{}
	for _, id := range c.NamedQueryIDs {
		if query := c.group.namedQuery(id); query != nil {
			found = append(found, query)
		} else {
			missing = append(missing, awsapi.Object{"NamedQueryId": id, "ErrorCode": "INVALID_INPUT", "ErrorMessage": "NamedQuery does not exist"})
		}
	}
	return awsapi.Object{"NamedQueries": found, "UnprocessedNamedQueryIds": missing}, nil
}

func (s *Service) listNamedQueries(c call) (any, error) {
	var ids []string
	for _, query := range c.group.namedQueries {
		ids = append(ids, query.ID)
	}
	ids, next, err := page(c, ids, largestPage)
	return awsapi.Object{"NamedQueryIds": ids, "NextToken": next}, err
}

func (s *Service) deleteNamedQuery(c call) (any, error) {
	c.group.namedQueries = slices.DeleteFunc(c.group.namedQueries, func(q *namedQuery) bool { return q.ID == c.NamedQueryID })
	return awsapi.Object{}, nil
}
