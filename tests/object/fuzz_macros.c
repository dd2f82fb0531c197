/* What is done to macro assembly before LLVM's assembler gets it. */
#include "base/input_bytes.h"
#include "isa/macros/marked_text.h"
#include "tests/object/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size), text = text_decode(bytes);
    if (!text)
        return -1;
    /* The fuzzer is not to make up the names of files to read. */
    g_autofree char *folded = g_ascii_strdown(text_of(text).start, (gssize)text_of(text).length);
    if (strstr(folded, ".include"))
        return -1;
    struct problems problems = {0};
    struct reading reading = {"fuzz", NULL, &(struct input_options){0}, &problems};
    struct program *program = reading_new_program(&reading, NULL);
    struct parser *parser = parser_new(program);
    struct source_lines source;
    if (source_lines_read(&source, &reading, &(struct assembly){"fuzz", text}, program, parser)) {
        struct marked_text marked = marked_text_write(&source, parser);
        marked_text_clear(&marked);
    }
    source_lines_clear(&source);
    parser_free(parser);
    program_free(program);
    problems_clear(&problems);
    return 0;
}
