package result

import "github.com/runfailure/runfailure/internal/read/literal"

// place is the table of the names of a result's members. It returns where one is kept, or nil. Most names are common to many tools.
func (f *fields) place(name string) *literal.Value {
	switch name {
	case "isError", "is_error", "hasError", "has_error":
		return &f.isError
	case "error", "Error":
		return &f.failure
	case "success", "ok", "successful", "Success", "succeeded", "is_success", "isSuccess",
		"successfull": //nolint:misspell // Composio
		return &f.success
	case "status", "Status":
		return &f.status
	case "errors", "Errors", "failed", "failures", "error_messages", "validation_errors", "failed_items", "has_errors", "hasErrors",
		"error_count", "errorCount", "failed_count", "failedCount", "failure_count", "failureCount",
		"errorMessages",                                                                         // Jira
		"operations_failed",                                                                     // MCP Atlassian
		"writeErrors",                                                                           // MongoDB
		"userErrors",                                                                            // Shopify
		"Failed", "FailedEntryCount", "FailedRecordCount", "FailedPutCount", "UnprocessedItems": // AWS
		return &f.errors
	case "status_code", "statusCode", "StatusCode", "http_status", "httpStatus", "http_code", "http_status_code",
		"HTTPStatusCode": // AWS
		return &f.httpStatus
	case "error_code", "errorCode", "ErrorCode", "errno",
		"errcode": // WeChat, DingTalk
		return &f.errorCode
	case "error_message", "errorMessage", "ErrorMessage", "error_msg", "err", "errmsg", "exception", "fault", "Fault", "traceback",
		"error_description": // OAuth
		return &f.errorText
	case "state", "outcome":
		return &f.state
	case "exit_code", "exitCode", "exitcode", "ExitCode", "exit_status", "exitStatus":
		return &f.exitCode
	case "returncode", "return_code", "returnCode":
		return &f.returnCode
	case "rc", "exit": // the second is opencode's
		return &f.rc
	case "code":
		return &f.code
	case "running", "is_running", "isRunning", "still_running":
		return &f.running
	case "timed_out", "timedOut":
		return &f.timedOut
	case "signal":
		return &f.signal
	case "denied":
		return &f.denied
	case "sent", "accepted":
		return &f.done
	case "name", "error_type", "errorType", "__type": // AWS
		return &f.class
	case "type":
		return &f.kind
	case "text", "value":
		return &f.value
	case "message", "msg", "reason", "detail",
		"exception_info": // mini-swe-agent
		return &f.message
	case "stdout", "output",
		"output_tail": // mini-swe-agent
		return &f.stdout
	case "stderr":
		return &f.stderr
	case "content":
		return &f.content
	case "structuredContent", "structured_content":
		return &f.structured
	case "result":
		return &f.result
	case "results":
		return &f.results
	case "response", "body",
		"ResponseMetadata": // AWS
		return &f.response
	case "data":
		return &f.data
	case "metadata":
		return &f.metadata
	case "tool_calls":
		return &f.toolCalls
	case "resultType":
		return &f.resultType
	case "task":
		return &f.task
	case "node":
		return &f.node
	}
	return nil
}
