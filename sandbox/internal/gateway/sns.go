package gateway

import (
	"net/http"
	"regexp"
	"slices"
	"sync"

	"chatlake/sandbox/internal/awsapi"
	"chatlake/sandbox/internal/moto"
)

// Mail is a message that SNS has sent to an address.
type Mail struct{ To, Subject, Body string }

// Mailbox keeps all mail. It takes each subscription for confirmed.
type Mailbox struct {
	mu    sync.Mutex
	mails []Mail
}

// Mails lists the mail so far, oldest first.
func (m *Mailbox) Mails() []Mail {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.mails)
}

var subject = regexp.MustCompile(`^\PC{0,99}$`)

// checkMessage keeps to the limits of SNS.
func checkMessage(r *request) error {
	if r.service == "sns" && r.operation == "Publish" && (!subject.MatchString(r.form.Get("Subject")) || len(r.form.Get("Message")) > 256<<10) {
		return awsapi.Errorf(http.StatusBadRequest, "InvalidParameter", "Invalid parameter: Subject or Message")
	}
	return nil
}

// deliver serves the e-mail subscriptions, which moto passes over.
func (g *Gateway) deliver(r *request) error {
	listed, err := g.moto.Query(r.Context(), r.caller.Scope, "sns", "ListSubscriptionsByTopic", "TopicArn", r.form.Get("TopicArn"))
	g.Mailbox.mu.Lock()
	defer g.Mailbox.mu.Unlock()
	for _, subscription := range moto.Elements[struct{ Protocol, Endpoint string }](listed, "member") {
		if subscription.Protocol == "email" {
			g.Mailbox.mails = append(g.Mailbox.mails, Mail{subscription.Endpoint, r.form.Get("Subject"), r.form.Get("Message")})
		}
	}
	return err
}
