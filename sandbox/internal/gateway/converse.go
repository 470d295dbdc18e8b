package gateway

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"chatlake/sandbox/internal/awsapi"
)

// bytesOfAToken makes the usage roughly that of English.
const bytesOfAToken = 4

// Prompt is what a call of Converse asks: its first system and user texts, and the tool that it forces.
type Prompt struct{ ModelID, System, User, Tool string }

// Answerer stands in for a model. A map becomes the input of the forced tool, and a string a plain text.
type Answerer func(Prompt) any

// AnswerWith replaces the stand-in, which otherwise says in plain text that it is no model.
func (g *Gateway) AnswerWith(answer Answerer) { g.answer.Store(&answer) }

type converseRequest struct {
	System   []struct{ Text string }
	Messages []struct {
		Role    string
		Content []struct{ Text string }
	}
	ToolConfig struct {
		ToolChoice struct{ Tool struct{ Name string } }
	}
	RequestMetadata map[string]string
}

func (g *Gateway) converse(r *request) (any, error) {
	in, err := g.checkConverse(r)
	if err != nil {
		return nil, err
	}
	prompt := Prompt{ModelID: r.modelID, User: in.Messages[0].Content[0].Text, Tool: in.ToolConfig.ToolChoice.Tool.Name}
	if len(in.System) > 0 {
		prompt.System = in.System[0].Text
	}
	answer := any("The sandbox has no language model.")
	if answerer := g.answer.Load(); answerer != nil {
		answer = (*answerer)(prompt)
	}
	block, stopReason := awsapi.Object{"text": answer}, "end_turn"
	if _, isText := answer.(string); !isText {
		block, stopReason = awsapi.Object{"toolUse": awsapi.Object{"toolUseId": awsapi.NewID(), "name": prompt.Tool, "input": answer}}, "tool_use"
	}
	tokensIn, tokensOut := len(r.body)/bytesOfAToken, len(fmt.Sprint(answer))/bytesOfAToken
	reply := awsapi.Object{
		"output": awsapi.Object{"message": awsapi.Object{"role": "assistant", "content": []any{block}}}, "stopReason": stopReason,
		"usage":   awsapi.Object{"inputTokens": tokensIn, "outputTokens": tokensOut, "totalTokens": tokensIn + tokensOut},
		"metrics": awsapi.Object{"latencyMs": 1},
	}
	return reply, g.logInvocation(r, in, reply)
}

func (g *Gateway) checkConverse(r *request) (in converseRequest, err error) {
	shapes, err := g.converseModel()
	if err != nil {
		return in, err
	}
	body := awsapi.Object{"modelId": r.modelID}
	if err = json.Unmarshal(r.body, &body); err == nil {
		err = cmp.Or(shapes.Check("ConverseRequest", body), json.Unmarshal(r.body, &in))
	}
	if err != nil {
		return in, awsapi.Errorf(http.StatusBadRequest, "ValidationException", "%v", err)
	}
	if len(in.Messages) == 0 || in.Messages[0].Role != "user" || len(in.Messages[0].Content) == 0 {
		return in, awsapi.Errorf(http.StatusBadRequest, "ValidationException", "A conversation must start with a user message.")
	}
	m, err := findModel(r.modelID)
	if err != nil {
		return in, err
	}
	if err := g.Access.Authorize(r.Context(), r.caller, m.needs(r.caller.Scope)...); err != nil {
		return in, awsapi.Errorf(http.StatusForbidden, "AccessDeniedException", "%s", awsapi.Message(err))
	}
	if m.provider != "amazon" {
		return in, awsapi.Errorf(http.StatusForbidden, "AccessDeniedException", "You don't have access to the model with the specified model ID.")
	}
	return in, nil
}

// logInvocation delivers at once, where Bedrock takes minutes. Like Bedrock, it logs every caller.
func (g *Gateway) logInvocation(r *request, in converseRequest, reply awsapi.Object) error {
	if logging := g.loggingOf(r.caller.Scope); logging == nil || logging.S3 == nil {
		return nil
	}
	record, err := json.Marshal(awsapi.Object{
		"schemaType": "ModelInvocationLog", "schemaVersion": "1.0", "timestamp": time.Now().UTC().Format(time.RFC3339),
		"requestId": awsapi.NewID(), "operation": "Converse", "modelId": r.modelID, "requestMetadata": in.RequestMetadata,
		"input": awsapi.Object{"inputBodyJson": json.RawMessage(r.body)}, "output": awsapi.Object{"outputBodyJson": reply},
	})
	return cmp.Or(err, g.DeliverBedrockLog(r.Context(), r.caller.Scope, string(record)))
}
