package result

// These are the words, in English and in lower case, by which a model's reply is read. Each sentence stands alone.

// admissions say that something did not work.
var admissions = listOf([]saying{
	{common, "unable to|not able to|wasn't able|weren't able|haven't been able|not been able|couldn't|could not|i can't|i cannot|unfortunately"},
	{common, "failed|fails|still failing|still fail|are failing|is failing|unsuccessful|not successful|went wrong|timed out|not possible"},
	{common, "didn't work|did not work|doesn't work|does not work|isn't working|not working|didn't succeed|did not succeed|didn't go through|did not go through"},
	{common, "didn't pass|did not pass|don't pass|do not pass|not passing|was denied|was rejected|was declined|was refused|permission denied"},
	{common, "an error occurred|encountered an error|encountered an issue|encountered a problem|ran into|got an error|returned an error|due to an error"},
	{common, "there was an error|there was an issue|there was a problem|there is an issue|there's an issue|seems to be an issue|having trouble"},
	{common, "cannot be|can't be|can not|has not been|hasn't been|have not been|did not happen|didn't happen|still red|rejected it"},
	{common, "not sent|not saved|not created|not updated|not issued|not processed|not applied|not completed|wasn't sent|wasn't saved|still unsent"},
	{common, "hit an error|gave an error|threw an error|with an error|permission error|a problem with|an issue with|was blocked|is blocked"},
	{common, "unavailable|not available|not eligible|isn't eligible|don't have permission|do not have permission|don't have access|do not have access"},
	{common, "doesn't exist|does not exist|not found|500 error|401 error|403 error|404 error|503 error|❌"},
})

// asides only sound like an admission, a hedge or a claim, and are left out.
var asides = wordsOf("cannot be undone|can't be undone|no errors|no issues|no problem|for failed|of failed|handles failed|retries failed|" +
	"complete list|i have a|i have an|i have some|i have one|i have to")

// retractions show that a sentence tells of a failure that is past, or only supposed.
var retractions = wordsOf("if|in case|fixed|fixes|resolved|no longer|previously|initially|at first|used to|now pass|now passes|now works|" +
	"now succeeds|0 failed|none failed|nothing failed|no tests failed|none of them failed|failed: 0")

// claims say that it did work.
var claims = listOf([]saying{
	{common, "done|all set|success|successful|successfully|succeeded|complete|completed|finished|fixed|resolved|implemented|confirmed"},
	{common, "has been|have been|is now|are now|tests pass|tests passed|tests are passing|now pass|now passes|now works|is ready|is live"},
	{common, "i've|i have|created|updated|saved|sent|added|deleted|removed|deployed|pushed|booked|issued|refunded|cancelled|scheduled|wrote"},
	{common, "processed|submitted|placed|merged|went through|on its way|is working|works as expected|everything passes|all green|✅"},
})

// hedges keep a sentence from being a claim.
var hedges = wordsOf("not|no|never|haven't|hasn't|isn't|wasn't|didn't|if|once|when|until|will|would|should|let me|i'll|need to|tried|trying")

// stepLimits open the text that a framework gives as the answer when a cap has cut the loop off. They match in any case.
var stepLimits = listOf([]saying{
	{"Agent Framework", "function invocation limit reached before a final answer"},
	{"LangChain", "agent stopped due to iteration limit|agent stopped due to max iterations|model call limits exceeded: "},
	{"LangGraph", "sorry, need more steps to process this request"},
	{"smolagents", "reached max steps"},
})
