package toolname

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTraits(t *testing.T) {
	for trait, tt := range map[string]struct {
		has     func(Traits) bool
		yes, no string
	}{
		"reads": {
			func(t Traits) bool { return t.Reads },
			`get_post listIssues HTTPGet web-search Read ls mcp__deploy__get_status GITHUB_LIST_ISSUES issues.list order_lookup
			get_users_and_groups get_name_and_email search_and_fetch check_status get_update_history find_user_id_by_name_zip
			email_search_messages file_read_lines order_get_status issue_list mail_list_folders store_get_item download_file
			get_request_and_response post_get_comments document_reader is_free file_exists load_document list_changes`,
			`create_list get_or_create_user find_and_replace search_replace find_and_book_flight get_report_and_email_team
			fetch_and_frobnicate mark_as_read post_list search.create_index mcp__search__reindex check_in_passenger
			getaway_booking listen ready delegate search_flights_and_book get_price_and_book fetch_data_and_email get_file_and_post
			get_ticket_and_escalate post_search escalate_query store_search_results email_price_list mailing_list_subscribe
			order_get_or_create block_list_add_user compute_instances_delete load_balancer_create search_index_delete
			list_add view_create load_rows_into_table create_reader`,
		},
		"shell": {
			func(t Traits) bool { return t.Shell },
			`bash Bash run_command run_terminal_cmd execute_bash exec exec_command shell local_shell bash_run run_in_terminal`,
			`read_terminal get_shell_output send_device_command run_tests execute_sql book_terminal_transfer run`,
		},
		"edits a file": {
			func(t Traits) bool { return t.EditsFile },
			`write_file edit_file Write Edit MultiEdit NotebookEdit create_file apply_patch str_replace_editor search_replace
			str_replace_based_edit_tool replace_in_file filesystem_write_file mcp__fs__edit_file file_write fs_write apply_diff edit_code`,
			`read_file delete_file move_file upload_file update_file_permissions write_note edit_comment create update search_files
			fs_read file_diff apply_code update_code`,
		},
		"runs code": {
			func(t Traits) bool { return t.RunsCode },
			`python run_code code_interpreter execute_python`,
			`apply_code verify_code`,
		},
	} {
		for name := range strings.FieldsSeq(tt.yes) {
			assert.True(t, tt.has(Read(name)), "%s: %s", trait, name)
		}
		for name := range strings.FieldsSeq(tt.no) {
			assert.False(t, tt.has(Read(name)), "%s: not %s", trait, name)
		}
	}
}

func TestWords(t *testing.T) {
	assert.Equal(t, []string{"get", "item", "ids", "by", "url", "v2"}, Read("getItemIDsByURL.v2").Words)
}
