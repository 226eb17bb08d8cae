#include "layout.h"
#include "suites.h"

START_TEST(cuts_tile_their_area_at_every_size)
{
    Rect (*const cuts[])(Rect *, int) = {cut_top, cut_bottom, cut_left, cut_right};
    gboolean tiled = TRUE;
    for (int size = 0; size < 30 * 30; size++) {
        for (int asked = -3; asked < 35; asked++) {
            Rect whole = {2, 3, size % 30, size / 30};
            Rect rest = whole;
            Rect part = cuts[_i](&rest, asked);
            tiled = tiled && part.width >= 0 && part.height >= 0 && rest.width >= 0 && rest.height >= 0 &&
                    part.width * part.height + rest.width * rest.height == whole.width * whole.height &&
                    !rect_holds(rest, part.x, part.y) >= (part.width * part.height > 0);
        }
    }
    ck_assert(tiled);
}
END_TEST

START_TEST(the_cursor_stays_in_view)
{
    for (int count = 1; count < 12; count++) {
        for (int cursor = -2; cursor < 14; cursor++) {
            Scroll scroll = {cursor, 7};
            scroll_fit(&scroll, count, 4);
            ck_assert(scroll.first >= 0 && scroll.cursor >= scroll.first &&
                      scroll.cursor < MIN(count, scroll.first + 4));
        }
    }
}
END_TEST

void add_layout_tests(TCase *tests)
{
    tcase_add_loop_test(tests, cuts_tile_their_area_at_every_size, 0, 4);
    tcase_add_test(tests, the_cursor_stays_in_view);
}
