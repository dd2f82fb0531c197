#include "api/hip/call_sites.h"

#include "traces/user_source.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <unistd.h>

static const struct link_map *object_holding(const void *address)
{
    Dl_info unused;
    struct link_map *object = NULL;
    return dladdr1(address, &unused, (void **)&object, RTLD_DL_LINKMAP) ? object : NULL;
}

char *binary_holding(const void *address)
{
    const struct link_map *object = object_holding(address);
    char *path =
        object && *object->l_name ? g_strdup(object->l_name) : g_file_read_link("/proc/self/exe", NULL);
    return path ? path : g_strdup("<program>");
}

/* NULL if it has no line tables. */
static Dwarf *debugging_data_of(const char *binary)
{
    static GHashTable *opened;
    opened = opened ? opened : g_hash_table_new(NULL, NULL);
    Dwarf *dwarf;
    if (g_hash_table_lookup_extended(opened, binary, NULL, (void **)&dwarf))
        return dwarf;
    int descriptor = open(binary, O_RDONLY | O_CLOEXEC);
    dwarf = descriptor < 0 ? NULL : dwarf_begin(descriptor, DWARF_C_READ);
    if (!dwarf && descriptor >= 0)
        close(descriptor);
    g_hash_table_insert(opened, (void *)binary, dwarf);
    return dwarf;
}

static uint32_t number_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr(entry, name, &attribute), &number) == 0 ? number : 0;
}

/* HIP's headers wrap many calls, so the place moves out through the calls that were inlined. */
static void leave_headers(Dwarf_Die *parent, Dwarf_Addr address, Dwarf_Files *files,
                          struct source_place *place)
{
    Dwarf_Die entry;
    for (int end = dwarf_child(parent, &entry); end == 0; end = dwarf_siblingof(&entry, &entry)) {
        if (dwarf_tag(&entry) != DW_TAG_namespace && dwarf_haspc(&entry, address) <= 0)
            continue;
        leave_headers(&entry, address, files, place);
        const char *caller = dwarf_filesrc(files, number_of(&entry, DW_AT_call_file), NULL, NULL);
        if (dwarf_tag(&entry) == DW_TAG_inlined_subroutine && caller && source_is_installed(place->file))
            *place = (struct source_place){caller, number_of(&entry, DW_AT_call_line),
                                           number_of(&entry, DW_AT_call_column)};
    }
}

/* Clang writes no index of addresses, so each unit is asked. */
static void find_line(Dwarf *dwarf, Dwarf_Addr address, struct source_place *place)
{
    Dwarf_Die root;
    for (Dwarf_CU *unit = NULL; dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &root, NULL) == 0;) {
        Dwarf_Line *row = dwarf_haspc(&root, address) > 0 ? dwarf_getsrc_die(&root, address) : NULL;
        int line = 0, column = 0;
        if (!row || dwarf_lineno(row, &line) != 0 || line <= 0 || !dwarf_linesrc(row, NULL, NULL))
            continue;
        dwarf_linecol(row, &column);
        *place = (struct source_place){dwarf_linesrc(row, NULL, NULL), line, column};
        Dwarf_Files *files;
        if (source_is_installed(place->file) && dwarf_getsrcfiles(&root, &files, NULL) == 0)
            leave_headers(&root, address, files, place);
        return;
    }
}

static char *variable_at(struct source_place place)
{
    static GRegex *address_taken;
    if (!address_taken)
        address_taken =
            g_regex_new("(?:\\w+ *\\( *)+(?:\\([^()]*\\) *|\\w+_cast<[^()]*>\\()?&((?:\\w|\\.|->)+) *[,)]",
                        G_REGEX_ANCHORED | G_REGEX_RAW, 0, NULL);
    g_autofree char *line = place.line && place.column ? source_quote(place.file, place.line) : NULL;
    g_autoptr(GMatchInfo) match = NULL;
    return line && place.column <= strlen(line) &&
                   g_regex_match(address_taken, line + place.column - 1, 0, &match)
               ? g_match_info_fetch(match, 1)
               : NULL;
}

static struct call_site *describe(const void *return_address)
{
    const struct link_map *object = object_holding(return_address);
    uintptr_t offset = (uintptr_t)return_address - (object ? object->l_addr : 0);
    g_autofree char *binary = binary_holding(return_address);
    struct call_site *site = g_new0(struct call_site, 1);
    site->place.file = site->binary = g_intern_string(binary);
    Dwarf *dwarf = object ? debugging_data_of(site->binary) : NULL;
    if (dwarf)
        find_line(dwarf, offset - 1, &site->place);
    g_autofree char *name = g_path_get_basename(site->place.file);
    site->words = site->place.line ? g_strdup_printf("%s:%u", name, site->place.line)
                                   : g_strdup_printf("%s+0x%zx", name, (size_t)offset);
    site->variable = variable_at(site->place);
    return site;
}

const struct call_site *call_site_at(const void *return_address)
{
    static GHashTable *known;
    known = known ? known : g_hash_table_new(NULL, NULL);
    struct call_site *site = g_hash_table_lookup(known, return_address);
    if (!site)
        g_hash_table_insert(known, (void *)return_address, site = describe(return_address));
    return site;
}
