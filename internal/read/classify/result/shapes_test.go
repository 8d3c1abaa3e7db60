package result

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

var inShapes = map[string]kind{
	"reprs": {write, []string{
		"success=False error='tide'", "Mooring(ok=False)", "Mooring(berth=None, error='tide')", "<Mooring success=False berth=None>",
		"Mooring(status=<Status.FAILED: 'failed'>)", "Mooring[success=false, berth=null]", "Mooring{ok=false}", "(False, 'tide')",
	}, []string{
		"success=True error=None", "Mooring(paid=False)", "Mooring(note='success=False')", "Mooring(id=1, retry=Retry(ok=False))",
		"berth=7\nok=False", "(True, 'moored')", "(False, 'a', 'b')", "[false, true]",
	}},
	"lists of errors": {write, []string{
		`{"errors":["tide"]}`, `{"errorMessages":[],"errors":{"berth":"taken"}}`, `{"moored":2,"failed":1}`, `{"data":{"errors":["tide"]}}`,
		`{"data":{"moor":null},"errors":[{"message":"no"}]}`, `{"data":{"moor":{"userErrors":[{"message":"no"}]}}}`,
		`{"detail":[{"loc":["body"],"msg":"required"}]}`, `{"results":[{"id":1},{"id":2,"error":"tide"}]}`, `[{"success":false}]`, `[{"error":"tide"}]`,
	}, []string{
		`{"errors":[]}`, `{"moored":2,"failed":0}`, `{"errors":{"count":0,"items":[]}}`, `{"success":true,"errors":["a warning"]}`,
		`{"data":{"moor":{"id":1}},"errors":[{"message":"no photo"}]}`, `{"saved":1,"lint":{"errors":["unused"]}}`, `[{"id":1,"error":"old"}]`,
	}},
	"a linter's findings": {
		Call{Effect: vocab.EffectWrite, EditsFile: true},
		[]string{`{"errors":[{"message":"disk full"}]}`},
		[]string{`{"errors":[{"message":"unused","line":3}]}`},
	},
	"other members": {write, []string{
		`{"errorCode":"TIDE"}`, `{"errorMessage":"tide","errorType":"Error"}`, `{"errcode":41,"errmsg":"tide"}`, `{"state":"failed"}`,
		`{"result":"error"}`, `{"status":false,"message":"tide"}`, `{"message":"Failed to moor","id":null}`, `{"body":{"ok":false,"error":"tide"}}`,
	}, []string{
		`{"errcode":0,"errmsg":"fine"}`, `{"error":"N/A"}`, `{"error":{"code":0,"message":"success"}}`, `{"id":1,"error_message":"old"}`,
		`{"id":1,"type":"error"}`, `{"status":"ok","message":"Berth not found, used the pier"}`, `{"message":"Moored","berth":7}`,
	}},
	"a document that is an error": {write, []string{
		`<?xml version="1.0" encoding="ISO-8859-1"?>` + "\n<Error><Code>NoSuchBucket</Code><Message>No bucket</Message></Error>",
		"<ErrorResponse><Error><Code>Throttling</Code><Message>Slow down</Message></Error></ErrorResponse>",
		"<s:Envelope><s:Header/><s:Body><s:Fault><faultcode>s:Client</faultcode><faultstring>No berth</faultstring></s:Fault></s:Body></s:Envelope>",
		"<Envelope><Body><Fault><Reason><Text>No berth</Text></Reason></Fault></Body></Envelope>",
		"<!DOCTYPE html>\n<html>\r\n<head><meta charset=utf-8><title>502 Bad Gateway</title></head>",
	}, []string{
		"<html><head><title>502 boats moored</title></head></html>", "<Result><ErrorCount>0</ErrorCount><Message>Moored</Message></Result>",
		"<Envelope><Body><Report><Fault><Text>A leak</Text></Fault></Report></Body></Envelope>", "<", "<?xml",
	}},
	"a document that was read": {look, nil, []string{"<?xml?>\n<Error><Message>A sample</Message></Error>", "```json\n{\"error\": \"a sample\"}\n```"}},
	"Python's bytes":           {write, []string{`b'{"error": "tide"}'`, `b"Error: tide"`}, []string{`b'{"id": 4}'`, `b'`}},
	"an object that is shown": {write, []string{
		"```json\n{\"success\": false}\n```", `Result: {"error": "tide"}`, "API response:\n{'status': 'error'}",
	}, []string{"```json\n{\"success\": true, \"error\": null}\n```", `Saved: {"error": "a field"}`, "Result: moored", "```"}},
	"a batch that counts its failures": {write, []string{
		`{"FailedRecordCount":2}`, `{"successCount":1,"failureCount":1}`, `{"UnprocessedItems":{"boats":[{"PutRequest":{}}]}}`,
	}, []string{`{"FailedRecordCount":0}`, `{"successCount":2,"failureCount":0}`, `{"UnprocessedItems":{}}`}},
	"a client's exception, as text": {write, []string{
		"Client error '404 Not Found' for url 'http://a'\nFor more information check: https://b", `501, message="No", url='http://a'`,
		"HTTPConnectionPool(host='a', port=80): Max retries exceeded with url: /a", "connect ECONNREFUSED 127.0.0.1:5432", "getaddrinfo ENOTFOUND a",
		`(1062, "Duplicate entry '1' for key 'PRIMARY'")`, "(550, b'5.1.1 User unknown')", "E11000 duplicate key error collection: a.b",
	}, []string{"(1062, 'Ada')", "(250, b'OK')", "Duplicate entry removed", "Client error page saved", "501, moored"}},
	"a status that refuses": {write, []string{
		`{"status":"denied"}`, `{"berth":1,"status":"blocked","reason":"policy"}`, `{"status":"Not Found"}`, `{"state":"rate-limited"}`, `{"status":"CARD_AUTH_FAILED"}`,
		`{"result":{"status":"error","message":"tide"}}`, `{"status":"aborted"}`,
	}, []string{
		`{"berth":1,"status":"blocked"}`, `{"job":1,"status":"aborted"}`, `{"status":"blocked","message":"Berth updated"}`, `{"type":"payment_failed"}`,
		`{"status":"no_error"}`, `{"status":"error_cleared"}`, `{"result":{"status":"error","message":"old","berth":7}}`,
	}},
	"a status that the tool is named for": {
		Call{Effect: vocab.EffectWrite, Name: []string{"deny", "or", "reject", "error"}},
		[]string{`{"status":"error"}`, `{"status":"blocked"}`},
		[]string{`{"status":"denied"}`, `{"id":1,"status":"rejected"}`},
	},
	"an answer from a tool that may not write": {guessed, nil, []string{`{"status":"denied"}`, `{"sent":false,"reason":"not yet"}`}},
	"a flag or a class beside a message": {write, []string{
		`{"sent":false,"reason":"no route"}`, `{"name":"TypeError","message":"x"}`, `{"__type":"ThrottlingException","message":"x"}`,
	}, []string{`{"sent":false}`, `{"sent":false,"message":"Draft saved"}`, `{"name":"Ada","message":"Moored"}`, `{"name":"TideError"}`}},
	"HTTP statuses": {write, []string{
		`{"status":"success","status_code":502}`, `{"status":422}`, `{"status":"404"}`, `{"status":"409 Conflict"}`, `{"code":404,"message":"x"}`,
		`{"response":{"status_code":500}}`, "HTTP/1.1 422 Unprocessable Entity\r\nDate: x", "<Response [500]>", "502 Bad Gateway", "Status: 500\nBody: x",
	}, []string{
		`{"status_code":201}`, `{"code":404}`, `{"id":1,"code":500,"message":"Moored"}`, `{"status":"500 left"}`, "500 boats moored", "404 page published",
		"Status: 200\nStatus: 500",
	}},
	"what was written": {
		write.with(`{"status":"failed","code":500}`),
		[]string{`{"status_code":503}`},
		[]string{`{"status":"failed"}`, `{"state":"failed"}`, `{"status_code":500}`},
	},
	"what a read looked up": {look, []string{`{"data":null,"errors":[{"message":"no field"}]}`}, []string{
		`{"errors":[{"message":"old","count":3}]}`, `{"status_code":404}`, `{"state":"failed"}`, `{"error_message":"old"}`, `[{"error":"old"}]`,
	}},
}

func TestFailuresInShapes(t *testing.T) { checkKinds(t, inShapes) }

func TestResultsThatLostTheirOutcome(t *testing.T) {
	cut := Call{Effect: vocab.EffectShell, Cut: true}
	for _, tt := range []struct {
		text string
		call Call
		want record.Sight
	}{
		{`{"content":[{"type":"text","text":"The berth`, write, record.SightCut},
		{`{"berth":7,`, write, record.SightCut},
		{"....F.. [truncated]", command, record.SightCut},
		{strings.Repeat(".", 4096), command, record.SightCut},
		{"....", cut, record.SightCut},
		{"[object Object]", write, record.SightUnserialised},

		{`{"ok":true,"note":"The berth`, write, record.SightRead},
		{`{"id":7,"note":"The berth`, write, record.SightRead},
		{`{"content":[{"type":"text","text":"Created the berth and`, write, record.SightRead},
		{"Moored Ada at... (truncated)", write, record.SightRead},
		{"exit code 0\n....", cut, record.SightRead},
		{"the table was truncated", command, record.SightRead},
		{strings.Repeat(".", 4097), command, record.SightRead},
	} {
		assert.Equal(t, Finding{Sight: tt.want}, new(Reader).Read(tt.text, tt.call), tt.text)
	}
}
