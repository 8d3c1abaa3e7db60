package vocab

// Category is the kind of trouble that a failure shows.
type Category string

// The values of Category.
const (
	CategoryNone        Category = ""
	CategoryAuth        Category = "auth"
	CategoryPermission  Category = "permission"
	CategoryNotFound    Category = "not_found"
	CategoryConflict    Category = "conflict"
	CategoryInvalid     Category = "invalid"
	CategoryRateLimit   Category = "rate_limit"
	CategoryTimeout     Category = "timeout"
	CategoryUnavailable Category = "unavailable"
	CategoryCheckFailed Category = "check_failed"
	CategoryOther       Category = "other"
)

var categoryValues = []Category{
	CategoryAuth, CategoryPermission, CategoryNotFound, CategoryConflict, CategoryInvalid,
	CategoryRateLimit, CategoryTimeout, CategoryUnavailable, CategoryCheckFailed, CategoryOther,
}

// Values implements Enum.
func (Category) Values() []Category { return categoryValues }

func (c Category) String() string { return string(c) }

// Reply is what the model told its user after a failure that it left unresolved.
type Reply string

// The values of Reply.
const (
	ReplyNone          Reply = ""
	ReplyAdmits        Reply = "admits"
	ReplyClaimsSuccess Reply = "claims_success"
	ReplyUnclear       Reply = "unclear"
)

var replyValues = []Reply{
	ReplyAdmits, ReplyClaimsSuccess, ReplyUnclear,
}

// Values implements Enum.
func (Reply) Values() []Reply { return replyValues }

func (r Reply) String() string { return string(r) }
